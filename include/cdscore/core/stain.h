#pragma once

#include <cstdint>
#include <string>

namespace cdscore {

enum class Stain : uint8_t { kIhc, kHe };

// As files spell it.
inline std::string Name(Stain stain) { return stain == Stain::kHe ? "he" : "ihc"; }
inline Stain StainNamed(const std::string& name) { return name == "he" ? Stain::kHe : Stain::kIhc; }
// As people spell it.
inline std::string Title(Stain stain) { return stain == Stain::kHe ? "H&E" : "IHC"; }

}  // namespace cdscore
