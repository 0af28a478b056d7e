#include "cli/files/files.h"

#include <array>
#include <filesystem>
#include <map>
#include <mutex>

#include "absl/strings/match.h"

#include "core/codec/clip_reader.h"
#include "core/codec/merger.h"
#include "core/codec/trace/trace.h"
#include "core/file/file_blocks.h"
#include "core/file/file_sink.h"
#include "core/file/file_source.h"
#include "core/base/status.h"
#include "core/base/text.h"
#include "reel/file.h"
#include "reel/limits.h"
#include "cli/command_line.h"

namespace reel {
namespace {

constexpr auto kExtensions = std::to_array<std::pair<absl::string_view, Format>>({
    {".reel", Format::kReel},
    {".jsonl", Format::kTrace},
    {".jsonl.zst", Format::kTraceZstd},
    {".jsonl.gz", Format::kTraceGzip},
    {".csv", Format::kCsv},
    {".mp4", Format::kMp4},
    {".gif", Format::kGif},
});

absl::StatusOr<bool> IsReel(InputBytes& input) {
  REEL_ASSIGN_OR_RETURN(const std::string front, input.Read(0, 64));
  return KindOf(front) != nullptr;  // Opening one of another kind says what it is.
}

absl::Status NoTicks(const StepReader& reader) {
  if (!reader.damage().empty())
    return DataLoss("no tick could be read: {}", reader.damage().front());
  return NotFound("match {} has no recorded tick to give", Quoted(reader.header().id));
}

// One command may record the same ticks several times over.
void WarnOfSharedId(const absl::Status& warning) {
  static std::once_flag once;
  std::call_once(once, Warn, Message(warning));
}

// A game goes on in spite of what its recorder has to leave out, but a copy must not. Safe to use
// from any thread.
class FirstFault {
 public:
  void Note(const absl::Status& warning) {
    // A service that takes no kill cams still gets the whole match.
    if (absl::IsUnimplemented(warning)) return Warn(Message(warning));
    if (absl::IsAlreadyExists(warning)) return WarnOfSharedId(warning);
    const std::lock_guard lock(mutex_);
    if (!absl::IsUnavailable(warning)) status_.Update(warning);
  }
  absl::Status status() const {
    const std::lock_guard lock(mutex_);
    return status_;
  }

 private:
  mutable std::mutex mutex_;
  absl::Status status_;
};

// For the formats that take whole frames.
absl::StatusOr<Copied> WriteFrames(StepReader& reader, auto&& writer, const Copying& how) {
  Merger merger(reader.header().schema);
  Copied copied;
  for (Step step;; copied.Count(step)) {
    REEL_ASSIGN_OR_RETURN(const bool more, reader.Next(step));
    if (!more) break;
    REEL_RETURN_IF_ERROR(merger.Apply(step));
    REEL_RETURN_IF_ERROR(writer.Write(merger.frame()));
    if (how.live && reader.drained()) REEL_RETURN_IF_ERROR(writer.Flush());
  }
  REEL_RETURN_IF_ERROR(copied.frames > 0 ? writer.Commit() : NoTicks(reader));
  return copied;
}

}  // namespace

absl::StatusOr<Format> FormatOf(const std::string& path) {
  if (path == "-") return Format::kTrace;
  for (const auto& [extension, format] : kExtensions) {
    if (absl::EndsWithIgnoreCase(path, extension)) return format;
  }
  return WrongUsage(
      fmt::format("cannot tell what to write to {}: end it in .reel, .jsonl, .jsonl.zst, "
                  ".jsonl.gz, .csv, .mp4 or .gif",
                  path));
}

absl::Status CheckIsNotSource(const std::string& output, const std::string& source) {
  std::error_code ignored;
  if (output == "-" || !std::filesystem::equivalent(output, source, ignored))
    return absl::OkStatus();
  return WrongUsage(
      fmt::format("{} is the file that is being read; give -o another name, so that it is kept",
                  Printable(output)));
}

std::string DefaultMatchId(const std::string& path) {
  std::string name = std::filesystem::path(path).filename().string();
  for (const absl::string_view extension :
       {".partial", ".zst", ".gz", ".jsonl", ".trace", ".reel"}) {
    if (name.size() > extension.size() && absl::EndsWithIgnoreCase(name, extension))
      name.resize(name.size() - extension.size());
  }
  name = Printable(name).substr(0, kMaxNameBytes);
  while (!IsUtf8(name)) name.pop_back();
  return name;
}

absl::StatusOr<std::unique_ptr<Source>> OpenFileSource(const std::string& path, Scan scan) {
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<InputBytes> input, InputBytes::OfFile(path));
  REEL_ASSIGN_OR_RETURN(const bool is_reel, IsReel(*input));
  if (is_reel) return OpenInput(std::move(input), scan);
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<StepReader> trace,
                        OpenTrace(std::move(input), DefaultMatchId(path)));
  REEL_ASSIGN_OR_RETURN(std::string bytes, ToBytes(*trace));
  return OpenBytes(std::move(bytes), path);
}

absl::StatusOr<std::string> ToBytes(StepReader& reader) {
  std::string bytes;
  REEL_RETURN_IF_ERROR(RecordSteps(reader, reader.header(), NewMemorySink(bytes)).status());
  return bytes;
}

absl::StatusOr<FileSteps> OpenFileSteps(const std::string& path) {
  REEL_ASSIGN_OR_RETURN(std::shared_ptr<InputBytes> input, InputBytes::OfFile(path));
  REEL_ASSIGN_OR_RETURN(const bool is_reel, IsReel(*input));
  FileSteps steps;
  if (!is_reel) {
    REEL_ASSIGN_OR_RETURN(steps.reader, OpenTrace(std::move(input), DefaultMatchId(path)));
    return steps;
  }
  REEL_ASSIGN_OR_RETURN(const std::unique_ptr<Source> source,
                        OpenInput(std::move(input), Scan::kAlways));
  REEL_ASSIGN_OR_RETURN(MatchInfo info, source->Info(""));
  if (!info.ticks && !info.damage.empty()) return DataLoss("{}", info.damage.front());
  steps.damage = std::move(info.damage);
  REEL_ASSIGN_OR_RETURN(steps.reader, ClipReader::Open(source->Read({})));
  return steps;
}

void Copied::Count(const Step& step) {
  if (step.after_gap) gaps.push_back({ticks.to + 1, step.tick - 1});
  if (frames++ == 0) ticks.from = step.tick;
  ticks.to = step.tick;
}

absl::StatusOr<Copied> RecordSteps(StepReader& reader, MatchHeader header,
                                   std::unique_ptr<ChunkSink> sink, const Copying& how) {
  // WaitForRoom keeps the backlog far below this, so no window is ever dropped.
  constexpr size_t kMemoryBytes = size_t{1} << 30;
  FirstFault fault;
  // It needs no spool, since what is cut off can be copied again.
  Recorder recorder(std::move(header), std::move(sink),
                    {.window_seconds = how.window_seconds,
                     .memory_bytes = kMemoryBytes,
                     .writer = how.writer,
                     .spool_bytes = 0,
                     .skip_kill_cams = !how.cuts_kill_cams,
                     .on_warning = [&](const absl::Status& warning) { fault.Note(warning); }});
  std::map<TrackId, TrackId> tracks = {{kMainTrack, kMainTrack}};
  Copied copied;
  for (Step step;; copied.Count(step)) {
    REEL_ASSIGN_OR_RETURN(const bool more, reader.Next(step));
    if (!more) break;
    if (how.pace) how.pace(step.tick);
    for (const auto& [id, track] : reader.tracks()) {
      if (tracks.contains(id) || step.on(id).empty()) continue;
      REEL_ASSIGN_OR_RETURN(tracks[id], recorder.AddTrack(track));
    }
    for (const auto& [from, to] : tracks) std::swap(step.on(from), recorder.On(to));
    if (step.after_gap) recorder.MarkGap();
    REEL_RETURN_IF_ERROR(recorder.Commit(step.tick));
    REEL_RETURN_IF_ERROR(how.live && reader.drained() ? recorder.Flush() : recorder.WaitForRoom());
    REEL_RETURN_IF_ERROR(fault.status());
  }
  if (copied.frames == 0) return NoTicks(reader);
  // Before the end, which is what would make a file appear.
  REEL_RETURN_IF_ERROR(recorder.Flush());
  REEL_RETURN_IF_ERROR(fault.status());
  recorder.End();
  REEL_RETURN_IF_ERROR(recorder.Flush());
  return copied;
}

absl::StatusOr<Copied> WriteSteps(StepReader& reader, const std::string& path, const Copying& how) {
  REEL_ASSIGN_OR_RETURN(const Format format, FormatOf(path));
  if (IsVideo(format))
    return WrongUsage("this cannot be saved as video; save a .reel file, and export that");
  if (path == "-")
    return WriteFrames(
        reader, TraceWriter(OutputFile::StandardOutput(), Compression::kNone, reader.header()),
        how);
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<OutputFile> file,
                        OutputFile::Create(path, how.live ? OutputFile::Unfinished::kKeep
                                                          : OutputFile::Unfinished::kDelete));
  file->set_public(!how.is_private);
  if (format == Format::kReel) {
    MatchHeader header = reader.header();
    header.origin.clear();
    for (const auto& [key, value] : how.tags) header.tags[key] = value;
    return RecordSteps(reader, std::move(header), NewFileSink(std::move(file)), how);
  }
  if (format == Format::kCsv) {
    REEL_ASSIGN_OR_RETURN(CsvWriter writer,
                          CsvWriter::Open(std::move(file), reader.header(), how.csv));
    return WriteFrames(reader, writer, how);
  }
  const Compression compression = format == Format::kTraceZstd   ? Compression::kZstd
                                  : format == Format::kTraceGzip ? Compression::kGzip
                                                                 : Compression::kNone;
  return WriteFrames(reader, TraceWriter(std::move(file), compression, reader.header()), how);
}

}  // namespace reel
