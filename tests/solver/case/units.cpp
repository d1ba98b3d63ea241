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

TEST_CASE("the units of blood flow") {
  for (const char* text : {"6 mL/s", "6 ml/s", "6 cm³/s", "6000 mm^3/s", "0.36 L/min", "0.36 l/min", "6e-6 m3/s"}) {
    CHECK(si(text, Dimension::flow) == 6e-6);
  }
  for (const char* text : {"1.06 g/cm3", "1060 kg/m³"}) CHECK(si(text, Dimension::density) == 1060);
  for (const char* text : {"15 dyn/cm2", "15 dynes/cm²"}) CHECK(si(text, Dimension::pressure) == 1.5);
  CHECK(si("760 mmHg", Dimension::pressure) == doctest::Approx(101325).epsilon(1e-6));
  CHECK(si("1 mmHg·s/mL", Dimension::resistance) == doctest::Approx(si("1333.224 dyn.s/cm^5", Dimension::resistance)));
  CHECK(si("1333.224 mL/mmHg", Dimension::capacitance) / si("1 cm5/dyn", Dimension::capacitance) == doctest::Approx(1));
  CHECK(si("60 rpm", Dimension::angular_velocity) == doctest::Approx(6.283185));
}

TEST_CASE("the case of a prefix matters") {
  CHECK_THROWS_AS(si("1 Mm", Dimension::length), InputError);
  CHECK_THROWS_AS(si("1 mPa/m", Dimension::pressure_gradient), InputError);
}

}  // namespace
}  // namespace pumice
