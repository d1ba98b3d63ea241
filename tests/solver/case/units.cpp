// One quantity, however it is typed.
#include "solver/case/units.hpp"

#include <doctest/doctest.h>

#include "platform/errors.hpp"

namespace pumice {
namespace {

double si(std::string_view text, Dimension dimension) { return to_si(parse_quantity(text), dimension); }

TEST_CASE("every spelling of a quantity gives the same bits") {
  for (const char* text : {"5.345um", "5.345 \u00b5m", "5.345 \u03bcm", "5.345e-6 m", "5.345E-6m", "+5345 nm",
                           ".005345 mm", "5.345\u00a0um", "5.345 microns", "0.0005345 cm"}) {
    CHECK(si(text, Dimension::length) == 5.345e-6);
  }
  for (const char* text : {"3.5 cP", "3.5 mPa·s", "3.5 mPa s", "3.5mPa.s", "3.5 mPa*s", "0.0035 Pa s", "0.035 P"}) {
    CHECK(si(text, Dimension::viscosity) == 3.5e-3);
  }
  for (const char* text : {"1 bar/m", "100 kPa / m", "0.1 MPa/m", "100 Pa/mm"}) {
    CHECK(si(text, Dimension::pressure_gradient) == 1e5);
  }
}

TEST_CASE("the case of a prefix matters") {
  CHECK_THROWS_AS(si("1 Mm", Dimension::length), InputError);
  CHECK_THROWS_AS(si("1 mPa/m", Dimension::pressure_gradient), InputError);
}

}  // namespace
}  // namespace pumice
