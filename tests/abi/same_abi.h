#pragma once

#include <string_view>
#include <type_traits>

#include "loaders/common/api_table.h"

namespace abi_check {

/// A vendor's integer type that holds an address, and that we declare as void*.
template <class Theirs>
inline constexpr bool is_address = false;

/// Whether our stand-in for a vendor's type is passed and laid out as theirs is. An int stands for
/// an enum, and void* for a handle. Structs match here, and have their layouts checked apart.
template <class Ours, class Theirs>
constexpr bool same_abi();

template <class OurResult, class... Ours, class TheirResult, class... Theirs>
constexpr bool same_signature(OurResult (* /*ours*/)(Ours...),
                              TheirResult (* /*theirs*/)(Theirs...)) {
  if constexpr (sizeof...(Ours) == sizeof...(Theirs)) {
    return same_abi<OurResult, TheirResult>() && (same_abi<Ours, Theirs>() && ...);
  } else {
    return false;
  }
}

template <class Ours, class Theirs>
constexpr bool same_abi() {
  using A = std::remove_cv_t<Ours>;
  using B = std::remove_cv_t<Theirs>;
  if constexpr (std::is_function_v<A> && std::is_function_v<B>) {
    return same_signature(static_cast<A*>(nullptr), static_cast<B*>(nullptr));
  } else if constexpr (std::is_pointer_v<A> && std::is_pointer_v<B>) {
    return same_abi<std::remove_pointer_t<A>, std::remove_pointer_t<B>>();
  } else if constexpr (std::is_class_v<B>) {
    return std::is_void_v<A> || std::is_class_v<A>;
  } else if constexpr ((std::is_integral_v<A> && std::is_enum_v<B>) ||
                       (std::is_same_v<A, void*> && is_address<B>)) {
    return sizeof(A) == sizeof(B);
  } else if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
    return sizeof(A) == sizeof(B) && std::is_signed_v<A> == std::is_signed_v<B>;
  } else {
    return std::is_same_v<A, B>;
  }
}

/// What a name resolves to when the header does not declare it.
struct Undeclared;

template <class Ours, class Theirs>
constexpr bool function_agrees(gpuvet::Need need) {
  if constexpr (std::is_same_v<Theirs, Undeclared>) {
    return need == gpuvet::Need::optional;
  } else {
    return same_abi<Ours, Theirs>();
  }
}

namespace fallback {}

}  // namespace abi_check

// `::name` looks here only if the global namespace has no such name.
using namespace abi_check::fallback;

#define GPUVET_EXPANDED_TEXT(name) #name

/// Also fails if the header makes the name a macro for another, as cublasSgemm is for its _v2.
#define GPUVET_CHECK_FUNCTION(member, symbol, need, ...)                                           \
  namespace abi_check::fallback {                                                                  \
  extern Undeclared symbol;                                                                        \
  }                                                                                                \
  static_assert(std::string_view(#symbol) == GPUVET_EXPANDED_TEXT(symbol), #symbol " is renamed"); \
  static_assert(abi_check::function_agrees<__VA_ARGS__, decltype(::symbol)>(gpuvet::Need::need),   \
                #symbol " differs from the header");

#define GPUVET_CHECK_CONSTANT(member, vendor_name, value)       \
  static_assert(static_cast<long long>(vendor_name) == (value), \
                #vendor_name " differs from the header");

#define GPUVET_CHECK_FIELD(Ours, our_field, Theirs, their_field)                        \
  static_assert(offsetof(Ours, our_field) == offsetof(Theirs, their_field) &&           \
                    sizeof(Ours::our_field) == sizeof(Theirs::their_field) &&           \
                    sizeof(Ours) >= sizeof(Theirs) && alignof(Ours) >= alignof(Theirs), \
                #Theirs "::" #their_field " differs from the header");
