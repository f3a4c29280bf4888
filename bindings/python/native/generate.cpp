// New ids, one at a time and in lists.

#include "idmill/generate.hpp"

#include <array>
#include <cstddef>
#include <memory>

#include "call.hpp"
#include "idmill/any_generators.hpp"
#include "idmill/name_based.hpp"
#include "idmill/type_id.hpp"
#include "uuid_object.hpp"
#include "values.hpp"

namespace idmill::python {
namespace {

PyObject* as_object(const State& state, const Uuid& id) { return new_uuid(state, id); }

template <class Id>
PyObject* as_text(const State& /*state*/, const Id& id) {
  return new_canonical_text(id);
}

template <auto now, auto at_time, auto wrap>
PyObject* timed_id(const Call& call) {
  const auto [at] = call.bind({"at"}, {});
  return wrap(call.state, at ? at_time(time_of(at, "at")) : now());
}

template <auto wrap>
PyObject* random_id(const Call& call) {
  call.bind_nothing();
  return wrap(call.state, uuid4());
}

template <auto make>
PyObject* named_id(const Call& call) {
  const auto [space, name] = call.bind({"namespace", "name"}, {2, 2});
  return new_uuid(call.state,
                  make(decoded_of(call.state, space, "namespace").id, bytes_of(name, "name")));
}

template <auto make>
PyObject* other_systems_id(const Call& call) {
  call.bind_nothing();
  return new_text(make().to_string());
}

PyObject* new_nanoid(const Call& call) {
  const auto [length, alphabet] = call.bind({"length", "alphabet"}, {0, 2});
  const std::size_t size =
      length ? static_cast<std::size_t>(natural_of(length, "length")) : default_nanoid_length;
  if (alphabet) {
    return new_text(nanoid(size, *Alphabet::make(text_of(alphabet, "alphabet"))));
  }
  if (size < 2 || size > max_nanoid_length) [[unlikely]] {
    return new_text(nanoid(size));
  }
  char* characters = nullptr;
  Ref text = new_ascii(size, characters);
  fill_nanoid({characters, size});
  return text.release();
}

PyObject* new_type_id(const Call& call) {
  const auto [prefix, at] = call.bind({"prefix", "at"}, {1, 1});
  const Uuid id = at ? uuid7_at(time_of(at, "at")) : uuid7();
  return new_text(TypeId::make(id_text_of(prefix, "prefix"), id)->to_string());
}

template <class Id, void (*fill)(std::span<Id>), auto wrap>
PyObject* list_of_ids(const Call& call) {
  const auto [n] = call.bind({"n"}, {1, 1});
  const Py_ssize_t count = natural_of(n, "n");
  Ref list = owned(PyList_New(count));
  std::array<Id, 256> block;
  for (Py_ssize_t done = 0; done < count;) {
    const auto part =
        std::span(block).first(std::min(block.size(), static_cast<std::size_t>(count - done)));
    fill(part);
    for (const Id& id : part) {
      PyList_SET_ITEM(list.get(), done++, wrap(call.state, id));
    }
  }
  return list.release();
}

PyObject* discard_random_bytes(const Call& call) {
  call.bind_nothing();
  reseed();
  Py_RETURN_NONE;
}

std::unique_ptr<SnowflakeGenerator> new_snowflake_generator(PyObject* values, PyObject* keywords) {
  const char* names[] = {"node", "flavor", "epoch", nullptr};
  PyObject* node = nullptr;
  PyObject* flavor = Py_None;
  PyObject* epoch = Py_None;
  if (PyArg_ParseTupleAndKeywords(values, keywords, "O|$OO:SnowflakeGenerator",
                                  const_cast<char**>(names), &node, &flavor, &epoch) == 0) {
    throw Raised();
  }
  const KindSpec spec = kind_spec_of(nullptr, flavor == Py_None ? nullptr : flavor,
                                     epoch == Py_None ? nullptr : epoch)
                            .value_or(KindSpec());
  return std::make_unique<SnowflakeGenerator>(*SnowflakeGenerator::make(
      static_cast<std::uint64_t>(natural_of(node, "node")), {spec.flavor, spec.epoch}));
}

PyObject* next_snowflake(const Call& call) {
  call.bind_nothing();
  return checked(PyLong_FromUnsignedLongLong(Box<SnowflakeGenerator>::of(call.self).next()));
}

}  // namespace

std::span<PyMethodDef> generating_functions() {
  static std::array functions{
      function<timed_id<uuid7, uuid7_at, as_object>>(
          "uuid7",
          "uuid7(*, at=None)\n--\n\n"
          "A UUIDv7, greater than every one that this process made before.\n\n"
          "With `at`, a datetime with a zone, it has that time and is otherwise random."),
      function<timed_id<uuid7, uuid7_at, as_text<Uuid>>>(
          "uuid7_str", "uuid7_str(*, at=None)\n--\n\nThe same as str(uuid7()), but faster."),
      function<list_of_ids<Uuid, fill_uuid7, as_object>>(
          "uuid7_list", "uuid7_list(n)\n--\n\nA list of `n` increasing UUIDv7s."),
      function<random_id<as_object>>("uuid4", "uuid4()\n--\n\nA UUIDv4: 122 random bits."),
      function<random_id<as_text<Uuid>>>(
          "uuid4_str", "uuid4_str()\n--\n\nThe same as str(uuid4()), but faster."),
      function<list_of_ids<Uuid, fill_uuid4, as_object>>(
          "uuid4_list", "uuid4_list(n)\n--\n\nA list of `n` UUIDv4s."),
      function<timed_id<uuid1, uuid1_at, as_object>>(
          "uuid1",
          "uuid1(*, at=None)\n--\n\nA UUIDv1 whose node is random, never the MAC address."),
      function<timed_id<uuid6, uuid6_at, as_object>>(
          "uuid6", "uuid6(*, at=None)\n--\n\nA UUIDv6: a v1 arranged to sort by time."),
      function<named_id<uuid3>>("uuid3",
                                "uuid3(namespace, name)\n--\n\nThe UUIDv3 of a name, from MD5."),
      function<named_id<uuid5>>("uuid5",
                                "uuid5(namespace, name)\n--\n\nThe UUIDv5 of a name, from SHA-1."),
      function<named_id<uuid8_sha256>>(
          "uuid8_sha256",
          "uuid8_sha256(namespace, name)\n--\n\nThe UUIDv8 of a name, from SHA-256."),
      function<timed_id<ulid, ulid_at, as_text<Ulid>>>(
          "ulid",
          "ulid(*, at=None)\n--\n\n"
          "A ULID, greater than every one that this process made before.\n\n"
          "Within a millisecond each is the last plus one, so its neighbours can be guessed."),
      function<list_of_ids<Ulid, fill_ulid, as_text<Ulid>>>(
          "ulid_list", "ulid_list(n)\n--\n\nA list of `n` increasing ULIDs."),
      function<new_nanoid>("nanoid",
                           "nanoid(length=21, alphabet=None)\n--\n\n"
                           "A Nano ID: random symbols, by default ones that are safe in a URL."),
      function<new_type_id>(
          "typeid",
          "typeid(prefix, *, at=None)\n--\n\n"
          "A TypeID: a UUIDv7 with a type in front, such as user_01h455vb4pex5vsknk084sn02q."),
      function<other_systems_id<ksuid>>("ksuid", "ksuid()\n--\n\nA KSUID, as text."),
      function<other_systems_id<object_id>>("objectid",
                                            "objectid()\n--\n\nA MongoDB ObjectId, as text."),
      function<other_systems_id<xid>>("xid", "xid()\n--\n\nAn XID, as text."),
      function<discard_random_bytes>(
          "reseed",
          "reseed()\n--\n\n"
          "Discards buffered random bytes. Call it when a VM snapshot has been restored.\n\n"
          "A fork needs no call."),
  };
  return functions;
}

PyType_Spec& snowflake_generator_spec() {
  using Boxed = Box<SnowflakeGenerator>;
  static PyMethodDef methods[] = {
      method<next_snowflake>("next", "next($self)\n--\n\nThe next id, greater than the last."), {}};
  static char doc[] =
      "SnowflakeGenerator(node, *, flavor=None, epoch=None)\n--\n\n"
      "Makes 64-bit Snowflake ids: Twitter's, unless a flavor or an epoch is given.\n\n"
      "No two generators may have one node at the same time. Threads may share a generator. In a "
      "forked child it fails: make another there, with a node of its own.";
  static PyType_Slot slots[] = {
      {Py_tp_new, reinterpret_cast<void*>(Boxed::construct<new_snowflake_generator>)},
      {Py_tp_dealloc, reinterpret_cast<void*>(Boxed::destroy)},
      {Py_tp_methods, methods},
      {Py_tp_doc, doc},
      {}};
  static PyType_Spec spec{"idmill.SnowflakeGenerator", sizeof(Boxed), 0, Py_TPFLAGS_IMMUTABLETYPE,
                          slots};
  return spec;
}

}  // namespace idmill::python
