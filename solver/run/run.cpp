// Hands a case to its study, and keeps the folder and the clock of its run.
#include "solver/run/run.hpp"

#include <fmt/core.h>

#include <ostream>

#include "solver/output/interrupted.hpp"
#include "solver/output/sheet.hpp"
#include "solver/output/viewing.hpp"
#include "solver/output/vtk/piece_set.hpp"
#include "solver/run/run_checkpoints.hpp"
#include "solver/run/study.hpp"

namespace pumice {
namespace {

StudyCommands commands_of(Study study) {
  constexpr std::array kStudies{permeability_commands, flow_commands, bed_commands};  // in the order of `Study`
  return kStudies.at(static_cast<std::size_t>(study))();
}

Unfinished fate_of_unfinished(const OutputOptions& output) {
  if (output.resuming == Resuming::now) return Unfinished::resumed;
  return output.overwrite ? Unfinished::dropped : Unfinished::set_aside;
}

// What several processes write in place of a file of fields.
void add_piece_names(std::vector<std::string>& names) {
  for (const std::string& name : std::vector(names)) {
    const std::size_t ending = name.rfind(".vt");
    if (ending == std::string::npos || name.ends_with(".vtp")) continue;
    names.push_back(fmt::format("{}.p{}", name.substr(0, ending), name.substr(ending + 1)));
    if (name.find('/') == std::string::npos)
      names.push_back(fmt::format("{}/{}_*.vt[iu]", kPiecesFolder, name.substr(0, ending)));
  }
}

void require_one_case(const Case& input) {
  const std::string own = input.resolved_yaml();
  if (team::from_leader(own) == own) return;
  throw InputError("The processes were started with different cases. To run each by itself, add --alone.");
}

void require_one_kind(const DeviceInfo& device) {
  const int kind = 2 * static_cast<int>(device.backend) + (device.is_gpu ? 1 : 0);
  if (team::least(kind) == team::most(kind)) return;
  throw ResourceError("The processes have found different kinds of device. Name one that all have with --backend.");
}

}  // namespace

PendingBackend start_backend(std::optional<BackendKind> kind, int device) {
  return std::async(std::launch::async, [=] { return open_backend(kind, device); });
}

RunOutcome run_case(const Case& input, const PendingBackend& backend, const OutputOptions& output,
                    const RunObserver& observer, const RunSharing& sharing) {
  Run run(input, backend, output, observer, sharing);
  try {
    return commands_of(input.study).run(run);
  } catch (...) {
    run.mark_if_interrupted();
    throw;
  }
}

void check_case(const Case& input, const PendingBackend& backend, std::ostream& sheet) {
  commands_of(input.study).check(input, backend, sheet);
}

std::string new_case(Study study, const NewCaseOptions& options) { return commands_of(study).new_case(options); }

Run::Run(const Case& input, const PendingBackend& backend, const OutputOptions& output, const RunObserver& observer,
         const RunSharing& sharing)
    : input_(&input), backend_(&backend), output_(&output), observer_(&observer), sharing_(&sharing) {
  if (team::size() > 1) require_one_case(input);
  if (output.resuming == Resuming::never) return;
  // The leader speaks for the files.
  const auto unread = [](const std::filesystem::path&) { return std::string(); };
  identity_ = std::make_unique<CaseIdentity>(input, team::leads() ? sharing.digest : unread);
}

Run::~Run() = default;

Checkpoints* Run::checkpoints() const { return checkpoints_ ? &checkpoints_->store() : nullptr; }

void Run::end_reading(RunFacts& facts) { facts.seconds.read = clock_.seconds(); }

void Run::prefer_cpu() {
  if (!sharing_->may_take_cpu) return;
  cpu_ = open_backend(BackendKind::cpu);
  lent_ = cpu_.get();
}

const OutputFolder& Run::begin(RunFacts& facts, std::vector<std::string> file_names,
                               const std::optional<MemoryEstimate>& needed) {
  if (sharing_->admit) {
    const Stopwatch queued;
    lent_ = &sharing_->admit(needed);
    queued_seconds_ = queued.seconds();
  }
  facts.device = device_of(backend());
  require_one_kind(facts.device);
  facts.folder = output_->folder;
  if (facts.folder.empty()) facts.folder = std::filesystem::path(input_->file).replace_extension(".out");
  facts.folder = team::from_leader(facts.folder);
  observer_->on_start(facts.device);
  file_names.insert(file_names.begin(), {kResultName, kCaseName, kReportName, kParaViewScriptName});
  if (team::size() > 1) add_piece_names(file_names);
  const OutputFolder& folder = folder_.emplace(facts.folder, file_names, fate_of_unfinished(*output_));
  if (const auto notice = folder.notice()) observer_->on_notice(*notice);
  if (identity_) {
    checkpoints_ = std::make_unique<RunCheckpoints>(backend(), *input_, *identity_, folder, facts.folder, *observer_);
  }
  if (output_->resuming == Resuming::now) observer_->on_resume(checkpoints_->has_resumed());
  folder.write(kCaseName, input_->resolved_yaml());
  facts.seconds.setup = clock_.seconds() - queued_seconds_ - facts.seconds.read;
  team::take_traffic();
  return folder;
}

void Run::complete(RunFacts& facts) const {
  facts.seconds.total = clock_.seconds() - queued_seconds_;
  facts.peak_host_bytes = team::most(peak_host_bytes());
  facts.processes = team::size();
  const auto [bytes, exchanges] = team::take_traffic();
  facts.sent_bytes = team::most(bytes);
  facts.exchanges = team::most(exchanges);
}

void Run::mark_if_interrupted() {
  if (!checkpoints_ || !checkpoints_->store().has_stopped()) return;
  RunFacts facts{device_of(backend())};
  complete(facts);
  const std::string study = study_names().at(static_cast<std::size_t>(input_->study));
  const std::array<std::pair<std::string, std::string>, 2> texts{
      {{kCaseName, input_->resolved_yaml()}, {kResultName, interrupted_json(study, facts)}}};
  folder_.value().commit_interruption(texts);
}

RunOutcome Run::commit(RunFacts& facts, Status status, std::string result, Report report) {
  OutputFolder& folder = folder_.value();
  folder.write(kResultName, result);
  std::string html = write_views(folder, std::move(report), input_->resolved_yaml());
  observer_->on_written();
  if (checkpoints_) checkpoints_->prepare_to_drop();
  // What is left of a failed run is no reason to delete a good one.
  facts.earlier_folder = folder.commit(output_->overwrite && status != Status::unstable);
  return {status, "", std::move(result), std::move(html), facts.folder};
}

void check_memory(const DeviceInfo& device, std::size_t host_bytes, std::size_t device_bytes, std::ostream& sheet) {
  const std::size_t free_bytes = team::own_share_of_host_bytes();
  std::string text = format_bytes(host_bytes) + " of " + format_bytes(free_bytes) + " on the host";
  if (device_bytes > 0) {
    text += ", " + format_bytes(device_bytes) + " of " + format_bytes(device.memory_bytes) + " on the device";
  }
  if (team::size() > 1) text += fmt::format(", for each of {} processes", team::size());
  sheet << labelled("Back end", describe(device)) << labelled("Memory", text);
  require_memory("The run", device_bytes, device.name, device.memory_bytes);
  require_memory("The run", host_bytes, "this machine", free_bytes);
}

}  // namespace pumice
