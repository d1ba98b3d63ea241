// solve CASE.yaml: runs a case on the best device there is, writes CASE.out, and prints the summary.
#include <iostream>
#include <pumice.hpp>

int main(int argc, char** argv) {
  const pumice::Case input = pumice::read_case(argc > 1 ? argv[1] : "case.yaml");
  const pumice::RunOutcome outcome = pumice::run_case(input, pumice::start_backend(std::nullopt, 0), {});
  std::cout << outcome.summary;
  return outcome.status == pumice::Status::not_converged ? 3 : 0;
}
