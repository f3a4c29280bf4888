#include "common/input.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <system_error>
#include <utility>

#include "common/output.hpp"

namespace idmill::app {
namespace {

constexpr std::size_t input_block_size = std::size_t{64} << 10;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

class InputFile {
 public:
  explicit InputFile(const std::string& path)
      : name_(path == "-" ? "standard input" : path),
        descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot open " + name_);
    }
  }
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() { close(descriptor_); }

  const std::string& name() const { return name_; }

  std::size_t read(std::span<char> buffer) const {
    flush_output();
    while (true) {
      const ssize_t size = ::read(descriptor_, buffer.data(), buffer.size());
      if (size >= 0) {
        return static_cast<std::size_t>(size);
      }
      if (errno != EINTR) {
        throw std::system_error(errno, std::generic_category(), "cannot read " + name_);
      }
    }
  }

 private:
  std::string name_;
  int descriptor_;
};

class Transcoder {
 public:
  explicit Transcoder(const std::string& encoding)
      : encoding_(encoding), converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw UsageError("--encoding: '" + encoding + "' is not known; `iconv -l` lists the names");
    }
  }
  Transcoder(const Transcoder&) = delete;
  Transcoder& operator=(const Transcoder&) = delete;
  ~Transcoder() { iconv_close(converter_); }

  std::size_t read(const InputFile& file, std::span<char> buffer) {
    while (true) {
      char* out = buffer.data();
      std::size_t room = buffer.size();
      const bool illegal = iconv(converter_, &next_, &left_, &out, &room) == SIZE_MAX &&  //
                           errno == EILSEQ;
      if (room < buffer.size()) {
        return buffer.size() - room;
      }
      std::memmove(raw_.data(), next_, left_);
      next_ = raw_.data();
      const std::size_t added = illegal ? 0 : file.read(std::span(raw_).subspan(left_));
      if (added == 0 && left_ != 0) {
        throw std::runtime_error(file.name() + " is not " + encoding_ + " text; check --encoding");
      }
      if (added == 0) {
        return 0;
      }
      left_ += added;
    }
  }

 private:
  std::string encoding_;
  iconv_t converter_;
  std::vector<char> raw_ = std::vector<char>(input_block_size);
  char* next_ = raw_.data();
  std::size_t left_ = 0;
};

/// The offset of the first CR or LF. Looks in short steps, so that neither search runs far past the
/// other's find.
std::size_t find_line_end(std::string_view text) {
  constexpr std::size_t step = 256;
  for (std::size_t start = 0; start < text.size(); start += step) {
    const std::string_view part = text.substr(start, step);
    const std::size_t line_feed = part.find('\n');
    const std::size_t end = std::min(line_feed, part.substr(0, line_feed).find('\r'));
    if (end != std::string_view::npos) {
      return start + end;
    }
  }
  return std::string_view::npos;
}

}  // namespace

Option encoding_option() {
  return {"--encoding", "NAME", "The input's encoding, such as UTF-16, when it is not UTF-8"};
}

struct Source::State {
  InputFile file;
  std::optional<Transcoder> transcoder;
};

Source::Source(const std::string& path, const std::optional<std::string>& encoding)
    : state_(new State{InputFile(path)}) {
  if (encoding) {
    state_->transcoder.emplace(*encoding);
  }
}

Source::~Source() = default;

std::size_t Source::read(std::span<char> buffer) {
  auto& [file, transcoder] = *state_;
  return transcoder ? transcoder->read(file, buffer) : file.read(buffer);
}

LineReader::LineReader(const std::string& path, const std::optional<std::string>& encoding)
    : source_(path, encoding) {}

bool LineReader::refill() {
  if (begin_ != 0) {
    std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
  }
  buffer_.resize(std::max(buffer_.size(), end_ + input_block_size));
  const std::size_t added = at_end_ ? 0 : source_.read({buffer_.data() + end_, input_block_size});
  end_ += added;
  at_end_ = added == 0;
  return !at_end_;
}

std::string_view LineReader::read_line() {
  if (begin_ == end_ && !refill()) {
    return {};
  }
  if (std::exchange(after_carriage_return_, false) && buffer_[begin_] == '\n') {
    ++begin_;
    if (begin_ == end_ && !refill()) {
      return {};
    }
  }
  ++line_number_;
  std::size_t size = 0;
  bool ended = false;
  do {
    const std::string_view unseen(buffer_.data() + begin_ + size, end_ - begin_ - size);
    const std::size_t end = find_line_end(unseen);
    ended = end != std::string_view::npos;
    size += ended ? end : unseen.size();
    if (size > max_line_size) {
      throw std::runtime_error("line " + std::to_string(line_number_) +
                               " is longer than the limit of 1 MiB");
    }
  } while (!ended && refill());

  std::string_view line(buffer_.data() + begin_, size);
  begin_ += size;
  after_carriage_return_ = ended && buffer_[begin_++] == '\r';
  if (line_number_ == 1 && line.starts_with(byte_order_mark)) {
    line.remove_prefix(byte_order_mark.size());
  }
  return line;
}

}  // namespace idmill::app
