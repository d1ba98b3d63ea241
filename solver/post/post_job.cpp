// One field utility from files to files.
#include "solver/post/post_job.hpp"

#include <fmt/format.h>

#include "platform/errors.hpp"
#include "platform/threads.hpp"
#include "solver/post/field_files.hpp"

namespace pumice {
namespace {

namespace fs = std::filesystem;

// What the headers of an input say.
struct Survey {
  std::string name;
  std::vector<std::string> array_names;
  std::string contents;
  std::size_t bytes = 0;
  std::vector<fs::path> files;
};

// The readers' messages name the keys of a case, which are options here.
OpenedArrays open_input(const ImageFile& file) {
  try {
    return open_arrays(file);
  } catch (const InputError& error) {
    std::string message = error.what();
    for (const auto& [key, option] :
         {std::pair<std::string_view, const char*>{"`size: [nx, ny, nz]`", "--input-size NX NY NZ"},
          {"`size`", "--input-size"},
          {"`type`", "--input-type"},
          {"`order`", "--input-order"},
          {"`member`", "--member"}}) {
      if (const std::size_t at = message.rfind(key); at != std::string::npos) message.replace(at, key.size(), option);
    }
    throw InputError(message);
  }
}

Survey survey(const ImageFile& file) {
  const OpenedArrays opened = open_input(file);
  Survey found{opened.arrays.front()->info().name, {}, {}, 0, opened.files};
  for (const Volume* array : data_arrays(opened, file.member)) {
    const VolumeInfo& info = array->info();
    if (file.endian != Endian::little && info.format != "raw") {
      throw InputError(
          fmt::format("{} is {}, and --input-endian is for raw files. Leave it out.", info.name, info.format));
    }
    const ArrayShape shape{info.size, info.type, info.components};
    found.array_names.push_back(info.array);
    found.contents += (found.contents.empty() ? "" : " and ") + describe(shape);
    found.bytes += shape.bytes();
  }
  return found;
}

fs::path with_suffix(const fs::path& path, const std::string& suffix) {
  return path.parent_path() / (path.stem().string() + suffix + path.extension().string());
}

std::vector<fs::path> output_paths(const PostJob& job) {
  const auto count = static_cast<int>(job.inputs.size());
  if (count != 1 && job.operation != PostOperation::median) {
    throw InputError(fmt::format("This takes one input, not {}. Only `median` takes several.", count));
  }
  if (!job.window && count > kMaxFrames) {
    throw InputError(fmt::format(
        "A median takes at most {} frames, not {}. Give fewer, or slide a --window along them.", kMaxFrames, count));
  }
  if (!job.window) return {job.output};
  if (*job.window > count) {
    throw InputError(fmt::format("A window of {} frames needs as many inputs, not {}.", *job.window, count));
  }
  std::vector<fs::path> paths;
  for (int last = *job.window; last <= count; ++last)
    paths.push_back(with_suffix(job.output, fmt::format("_{:04}", last)));
  return paths;
}

void check_output(const fs::path& path, std::span<const Survey> inputs) {
  check_writable(path, inputs.front().array_names);
  if (!fs::exists(path)) return;
  if (!fs::is_regular_file(path)) throw InputError(path.string() + " is not a file. Choose another --output.");
  for (const Survey& input : inputs) {
    if (std::ranges::any_of(input.files, [&](const fs::path& file) { return fs::equivalent(file, path); })) {
      throw InputError(
          fmt::format("The output {} is also an input, as {}. Choose another --output.", path.string(), input.name));
    }
  }
}

// Only stencils do enough with each byte to pay for sending it there and back. The figures are rough.
bool gpu_is_sooner(const PostJob& job, const Survey& input) {
  constexpr double kStartSeconds = 0.6;
  constexpr double kTransferBytesPerSecond = 3e9;
  constexpr int kThreadsThatFillMemory = 16;
  if (job.inputs.size() > 1 || (job.operation != PostOperation::filter && job.operation != PostOperation::median)) {
    return false;
  }
  const double core_bytes_per_second = job.operation == PostOperation::filter ? 6e9 : 1.5e9;
  const auto bytes = static_cast<double>(input.bytes);
  const double on_cpu =
      job.smoothing.passes * bytes / core_bytes_per_second / std::min(thread_count(), kThreadsThatFillMemory);
  return on_cpu > kStartSeconds + bytes / kTransferBytesPerSecond;
}

void write_output(const FieldSet& fields, const fs::path& path, const PostJob& job, const PostHooks& hooks) {
  hooks.on_writing();
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  PendingFile file(path);
  write_field_set(fields, path, file);
  hooks.on_written();
  if (!job.overwrite && fs::exists(path)) {
    fs::path earlier = path;
    for (int n = 1; fs::exists(fs::symlink_status(earlier)); ++n)
      earlier = with_suffix(path, fmt::format(".earlier{}", n));
    fs::rename(path, earlier);
    hooks.report(fmt::format("Kept the earlier {} as {}.", path.string(), earlier.filename().string()));
  }
  file.commit();
  std::vector<std::string> shapes;
  shapes.reserve(fields.arrays.size());
  for (const NamedArray& array : fields.arrays) shapes.push_back(describe(array.values.shape()));
  hooks.report(fmt::format("Wrote {}: {}.", path.string(), fmt::join(shapes, " and ")));
}

FieldSet read_input(const ImageFile& file) { return read_field_set(open_arrays(file), file.member); }

void apply(const PostJob& job, Backend& backend, FieldSet& fields, const PostHooks& hooks) {
  const Int3 size = fields.grid.size;
  switch (job.operation) {
    case PostOperation::filter:
      triangle_filter(backend, fields, job.smoothing);
      if (std::ranges::min(size) == 1 && job.smoothing.borders == Borders::zero && !fields.visible) {
        hooks.report("The input is one voxel thick, so zero borders halve its values. --borders edge keeps them.");
      }
      break;
    case PostOperation::median:
      median_over_space(backend, fields, job.smoothing);
      break;
    case PostOperation::transpose:
      transpose(backend, fields, job.order);
      break;
    case PostOperation::pad:
      extend(backend, fields, job.size, job.offset);
      if (std::ranges::any_of(kAxes,
                              [&](Axis a) { return job.offset[a] < 0 || job.offset[a] + size[a] > job.size[a]; })) {
        hooks.report(
            fmt::format("Part of the input's {} voxels lies outside, and is cropped.", fmt::join(size, " x ")));
      }
  }
}

}  // namespace

void run_post_job(const PostJob& job, const PostHooks& hooks) {
  const std::vector<fs::path> outputs = output_paths(job);
  std::vector<Survey> inputs;
  inputs.reserve(job.inputs.size());
  for (const ImageFile& file : job.inputs) {
    const Survey& input = inputs.emplace_back(survey(file));
    if (input.contents == inputs.front().contents) continue;
    throw InputError(fmt::format("{} holds {}, but {} holds {}. The frames of a median must have one size and type.",
                                 input.name, input.contents, inputs.front().name, inputs.front().contents));
  }
  for (const fs::path& path : outputs) check_output(path, inputs);

  FieldSet first = read_input(job.inputs.front());
  Backend& backend = hooks.backend(gpu_is_sooner(job, inputs.front()));
  if (job.inputs.size() == 1) {
    apply(job, backend, first, hooks);
    write_output(first, job.output, job, hooks);
    return;
  }
  const std::size_t window = job.inputs.size() + 1 - outputs.size();
  SeriesMedian series(backend, static_cast<int>(window));
  series.add(std::move(first));
  for (std::size_t added = 2; added <= job.inputs.size(); ++added) {
    series.add(read_input(job.inputs[added - 1]));
    if (added >= window) write_output(series.median(), outputs[added - window], job, hooks);
  }
}

}  // namespace pumice
