// pumice post: the field utilities on files.
#include <iostream>

#include "platform/errors.hpp"
#include "solver/cli/arguments.hpp"
#include "solver/cli/exit.hpp"
#include "solver/output/sheet.hpp"
#include "solver/post/post_job.hpp"

namespace pumice {
namespace {

struct PostArguments {
  DeviceArguments device;
  std::vector<std::string> inputs;
  std::string output;
  std::string member;
  std::vector<int> input_size;
  std::string input_type;
  std::string input_endian;
  std::string input_order;
  std::string borders;
  std::optional<int> passes;
  std::string order = "zyx";
  std::vector<int> size{0, 0, 0};
  std::vector<int> offset{0, 0, 0};
  std::optional<int> window;
  bool overwrite = false;
  bool quiet = false;
};

template <class Enum, class Names>
Enum named(const Names& names, const std::string& name) {
  return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

Int3 as_int3(const std::vector<int>& numbers) { return {numbers.at(kX), numbers.at(kY), numbers.at(kZ)}; }

PostJob job_of(PostOperation operation, const PostArguments& arguments) {
  ImageFile file{.path = {}, .member = arguments.member};
  if (!arguments.input_size.empty()) file.size = as_int3(arguments.input_size);
  if (!arguments.input_type.empty()) file.type = named<ElementType>(kElementTypeNames, arguments.input_type);
  if (arguments.input_endian == "big") file.endian = Endian::big;
  if (!arguments.input_order.empty()) file.order = arguments.input_order == "xyz" ? IndexOrder::xyz : IndexOrder::zyx;
  std::vector<ImageFile> inputs(arguments.inputs.size(), file);
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i].path = arguments.inputs[i];
  if (operation == PostOperation::median && inputs.size() > 1 && (arguments.passes || !arguments.borders.empty())) {
    throw InputError("--passes and --borders are for a median over space, which takes one input. Leave them out.");
  }
  Smoothing smoothing{arguments.passes.value_or(1), operation == PostOperation::median ? Borders::edge : Borders::zero};
  if (!arguments.borders.empty()) smoothing.borders = named<Borders>(border_names(), arguments.borders);
  return {operation,        std::move(inputs),           arguments.output,        arguments.overwrite,      smoothing,
          arguments.window, axis_order(arguments.order), as_int3(arguments.size), as_int3(arguments.offset)};
}

[[noreturn]] void post(PostOperation operation, PostArguments& arguments) {
  const PostJob job = job_of(operation, arguments);
  set_thread_count(arguments.device.threads);
  PendingBackend backend;
  if (arguments.device.backend != "auto") backend = arguments.device.start();
  PostHooks hooks;
  hooks.backend = [&](bool gpu_is_sooner) -> Backend& {
    if (!backend.valid()) backend = gpu_is_sooner ? arguments.device.start() : start_backend(BackendKind::cpu, 0);
    if (!arguments.quiet) std::cerr << "Running on " + describe(device_of(*backend.get())) + '\n';
    return *backend.get();
  };
  hooks.report = [](const std::string& line) { std::cout << line << '\n'; };
  hooks.on_writing = [] { defer_signals("Nothing was written."); };
  hooks.on_written = throw_if_interrupted;
  run_post_job(job, hooks);
  finish(ExitCode::success);
}

CLI::Option* add_choice(CLI::App& command, const char* name, std::string& value, const std::vector<std::string>& names,
                        const char* meaning) {
  return command.add_option(name, value, meaning)
      ->option_text(CLI::detail::join(names, "|"))
      ->check(CLI::IsMember(names));
}

CLI::Option* add_triple(CLI::App& command, const char* name, std::vector<int>& value, int least, const char* meaning) {
  return command.add_option(name, value, meaning)
      ->expected(3)
      ->allow_extra_args(false)
      ->option_text("NX NY NZ")
      ->check(CLI::Range(least, kMaxBoxEdge));
}

void add_smoothing(CLI::App& command, PostArguments& arguments, const char* borders_meaning) {
  add_choice(command, "--borders", arguments.borders, border_names(), borders_meaning);
  command.add_option("--passes", arguments.passes, "How often to apply it; once by default")
      ->option_text("N")
      ->check(CLI::Range(1, kMaxPasses));
}

void add_files(CLI::App& command, PostArguments& arguments) {
  command.add_option("input", arguments.inputs, "A .vti, .vtu, TIFF, NumPy, MetaImage or raw file")
      ->required()
      ->type_name("INPUT");
  command.add_option("-o,--output", arguments.output, "A .vti, .npy, .tif or .raw file")
      ->required()
      ->option_text("FILE");
  command.add_flag("--overwrite", arguments.overwrite, "Replace an earlier output, which is otherwise renamed");
  command.add_option("--member", arguments.member, "Which array of a VTK or .npz file, or which file of an archive")
      ->option_text("NAME");
  add_triple(command, "--input-size", arguments.input_size, 1, "The size of a raw input");
  add_choice(command, "--input-type", arguments.input_type, {kElementTypeNames.begin(), kElementTypeNames.end()},
             "The type of a raw input; uint8 by default");
  add_choice(command, "--input-endian", arguments.input_endian, {"little", "big"}, "The byte order of a raw input");
  add_choice(command, "--input-order", arguments.input_order, {"zyx", "xyz"},
             "How a raw, NumPy or text input is indexed; zyx by default, but xyz for text");
  arguments.device.add_to(command);
  command.get_option("--backend")
      ->description("`auto` takes whichever finishes sooner, which is nearly always the CPU");
  command.add_flag("--quiet", arguments.quiet, "Do not name the device");
}

}  // namespace

void add_post_command(CLI::App& program) {
  const auto arguments = std::make_shared<PostArguments>();
  CLI::App& group = *program.add_subcommand("post", "Filter, transpose or pad fields and images, or take their median");
  group.require_subcommand(1);
  const auto add = [&](PostOperation operation, const char* name, const char* meaning) -> CLI::App& {
    return *group.add_subcommand(name, meaning)->callback([=] { post(operation, *arguments); });
  };
  CLI::App& filter = add(PostOperation::filter, "filter", "Smooth with [1 2 1]/4 along each axis");
  add_smoothing(filter, *arguments, "What lies beyond the box; zero by default");
  CLI::App& median =
      add(PostOperation::median, "median", "Over time for several inputs; over 3 x 3 x 3 voxels for one");
  add_smoothing(median, *arguments, "What lies beyond the box; edge by default");
  median
      .add_option("--window", arguments->window, "Slide a window of N frames along the inputs, and number the outputs")
      ->option_text("N")
      ->check(CLI::Range(2, kMaxFrames));
  CLI::App& transpose = add(PostOperation::transpose, "transpose", "Reorder the axes");
  add_choice(transpose, "--order", arguments->order, order_names(),
             "The input's axes in the output's order, slowest first; zyx changes nothing")
      ->required();
  CLI::App& pad = add(PostOperation::pad, "pad", "Extend with zeros, or crop");
  add_triple(pad, "--size", arguments->size, 1, "The new box")->required();
  add_triple(pad, "--offset", arguments->offset, -kMaxBoxEdge, "Where the input's first voxel goes; 0 0 0 by default");
  for (CLI::App* command : {&filter, &median, &transpose, &pad}) add_files(*command, *arguments);
}

}  // namespace pumice
