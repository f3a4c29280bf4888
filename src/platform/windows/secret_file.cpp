#include "platform/secret_file.hpp"

#include "platform/windows/win32.hpp"
// Needs <windows.h> first.
#include <sddl.h>

#include <array>
#include <memory>
#include <system_error>

namespace idmill::detail {
namespace {

using Handle = std::unique_ptr<void, decltype(&CloseHandle)>;
using LocalMemory = std::unique_ptr<void, decltype(&LocalFree)>;

/// In the words that other systems use, where there are such.
Failure file_failure(const char* action, const std::string& path, DWORD code) {
  const auto condition = std::system_category().default_error_condition(static_cast<int>(code));
  return {Errc::io_failure, action + path + ": " + condition.message()};
}

Handle open_file(const std::wstring& path, DWORD access, SECURITY_ATTRIBUTES* security,
                 DWORD creation, DWORD flags) {
  HANDLE file =
      CreateFileW(path.c_str(), access, FILE_SHARE_READ, security, creation, flags, nullptr);
  return {file == INVALID_HANDLE_VALUE ? nullptr : file, CloseHandle};
}

/// Gives this process's user all rights, and inherits none from the folder. Null on failure.
LocalMemory owner_only_descriptor() {
  HANDLE token = nullptr;
  if (OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) == 0) {
    return {nullptr, LocalFree};
  }
  const Handle token_owner(token, CloseHandle);
  struct {
    TOKEN_USER head;
    std::array<BYTE, SECURITY_MAX_SID_SIZE> room_for_sid;
  } user{};
  DWORD size = 0;
  wchar_t* sid = nullptr;
  PSECURITY_DESCRIPTOR descriptor = nullptr;
  if (GetTokenInformation(token, TokenUser, &user, sizeof user, &size) != 0 &&
      ConvertSidToStringSidW(user.head.User.Sid, &sid) != 0) {
    const LocalMemory sid_owner(sid, LocalFree);
    const std::wstring rules = L"O:" + std::wstring(sid) + L"D:P(A;;FA;;;" + sid + L")";
    ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                         &descriptor, nullptr);
  }
  return {descriptor, LocalFree};
}

}  // namespace

Result<std::size_t> read_secret_file(const std::string& path, std::span<char> buffer) {
  const std::wstring wide = to_utf16(path);
  const Handle file = open_file(wide, GENERIC_READ, nullptr, OPEN_EXISTING, 0);
  if (!file) {
    return file_failure("cannot open ", path, GetLastError());
  }
  std::size_t size = 0;
  for (DWORD added = 1; added != 0 && size < buffer.size(); size += added) {
    const auto room = static_cast<DWORD>(buffer.size() - size);
    if (ReadFile(file.get(), &buffer[size], room, &added, nullptr) == 0 &&
        GetLastError() != ERROR_BROKEN_PIPE) {
      return file_failure("cannot read ", path, GetLastError());
    }
  }
  return size;
}

std::optional<Failure> create_secret_file(const std::string& path, std::string_view content) {
  const std::wstring wide = to_utf16(path);
  const LocalMemory descriptor = owner_only_descriptor();
  if (!descriptor) {
    return file_failure("cannot protect ", path, GetLastError());
  }
  SECURITY_ATTRIBUTES security{sizeof security, descriptor.get(), FALSE};
  // With this flag a link counts as a file that exists.
  Handle file = open_file(wide, GENERIC_WRITE, &security, CREATE_NEW, FILE_FLAG_OPEN_REPARSE_POINT);
  if (!file) {
    return file_failure("cannot create ", path, GetLastError());
  }
  // Such names as NUL and CON open in every folder, and would lose the key or show it.
  if (GetFileType(file.get()) != FILE_TYPE_DISK) {
    return Failure{Errc::io_failure, "cannot create " + path + ": that is a device's name"};
  }
  DWORD written = 0;
  if (WriteFile(file.get(), content.data(), static_cast<DWORD>(content.size()), &written,
                nullptr) == 0 ||
      FlushFileBuffers(file.get()) == 0) {
    const DWORD code = GetLastError();
    file.reset();
    DeleteFileW(wide.c_str());
    return file_failure("cannot write ", path, code);
  }
  return std::nullopt;
}

}  // namespace idmill::detail
