// Which runs a sweep has: the product of its varied keys, of which paired ones advance together.
#pragma once

#include "solver/sweep/sweep.hpp"
#include "solver/sweep/variation.hpp"

namespace pumice {

class SweepPlan {
 public:
  // Reads the case once. Throws InputError for whatever would spoil every run, or leaves the runs unknown.
  explicit SweepPlan(const SweepOptions& options);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::vector<std::string> keys() const;
  [[nodiscard]] const std::vector<std::string>& plots() const { return plots_; }

  // The case with its settings, before any key is varied.
  [[nodiscard]] std::string shared_yaml() const;

  // The last key changes fastest.
  [[nodiscard]] std::vector<std::string> values_of(std::size_t row) const;

  // Throws InputError.
  [[nodiscard]] Case case_of(std::size_t row) const;

  // The rows in the order in which to run them, so that those with the same file or geometry follow each other.
  [[nodiscard]] std::vector<std::size_t> order() const;

  // Whether runs may make different geometries of one image.
  [[nodiscard]] bool cuts_one_image() const;

 private:
  void count_rows(const std::vector<std::size_t>& leaders);
  [[nodiscard]] std::size_t index_of(std::size_t variation, std::size_t row) const;

  CaseSource source_;
  std::vector<Variation> variations_;
  std::vector<std::size_t> strides_;  // for each variation, the rows from one of its values to the next
  std::size_t rows_ = 1;
  std::vector<std::string> plots_;
};

}  // namespace pumice
