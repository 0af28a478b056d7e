#include "media/video_writer.h"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>
#include <vector>

#include "absl/strings/match.h"

namespace reel {
namespace {

constexpr double kMaxMp4Seconds = 4 * 3600;
constexpr double kMaxGifSeconds = 120;  // Its palette is chosen with every frame in memory.

constexpr int kMp4FrameRate = 30;
constexpr int kGifFrameRate = 20;  // A GIF counts time in hundredths of a second.
constexpr Size kDefaultGifSize = {640, 360};

std::vector<std::string> EncoderArguments(bool gif) {
  if (gif) {
    return {"-filter_complex",
            "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle", "-f",
            "gif"};
  }
  // Every browser and phone plays this. The colour matrix is named, since players would guess
  // another. This preset, with a short look-ahead, takes a third less time than the next slower
  // one, for a tenth more bytes.
  return {"-c:v",      "libx264",      "-preset",
          "superfast", "-x264-params", "mbtree=1:rc-lookahead=10",
          "-crf",      "21",           "-pix_fmt",
          "yuv420p",   "-colorspace",  "smpte170m",
          "-movflags", "+faststart",   "-f",
          "mp4"};
}

std::vector<std::string> FfmpegCommand(bool gif, Size size, int rate, const std::string& path) {
  std::vector<std::string> words = {"ffmpeg", "-loglevel", "error", "-y"};
  words.insert(words.end(), {"-f", "rawvideo", "-pixel_format", "bgra"});
  words.insert(words.end(), {"-video_size", fmt::format("{}x{}", size.width, size.height)});
  words.insert(words.end(), {"-framerate", std::to_string(rate), "-i", "pipe:0"});
  for (std::string& word : EncoderArguments(gif)) words.push_back(std::move(word));
  // There is no shell, and the prefix keeps a path from being taken for an option or an address.
  words.push_back("file:" + path);
  return words;
}

}  // namespace

absl::StatusOr<std::unique_ptr<VideoWriter>> VideoWriter::Create(const std::string& path,
                                                                 std::optional<Size> size,
                                                                 double seconds, bool is_private) {
  const bool gif = absl::EndsWithIgnoreCase(path, ".gif");
  if (const double longest = gif ? kMaxGifSeconds : kMaxMp4Seconds; !(seconds <= longest)) {
    return OutOfRange("{} may last {}, and this would last {}; choose less of the match",
                      gif ? "a GIF" : "a video", ClockTime(longest), ClockTime(seconds));
  }
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<OutputFile> file, OutputFile::Create(path));
  file->set_public(!is_private);
  const Size default_size = gif ? kDefaultGifSize : Size();
  const int rate = gif ? kGifFrameRate : kMp4FrameRate;
  std::unique_ptr<VideoWriter> video(
      new VideoWriter(std::move(file), size.value_or(default_size), rate));
  REEL_RETURN_IF_ERROR(video->StartFfmpeg(gif));
  return video;
}

absl::Status VideoWriter::StartFfmpeg(bool gif) {
  std::vector<std::string> words =
      FfmpegCommand(gif, size_, rate_, file_->temporary_path().string());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  // A socket and not a pipe, so that writing to an ffmpeg that has died raises no signal.
  std::array<int, 2> ends{};
  if (ffmpeg_log_ == nullptr ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return ResourceExhausted("cannot start ffmpeg: {}", std::strerror(errno));
  }
  input_fd_ = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_adddup2(&actions, fileno(ffmpeg_log_.get()), output);
  }
  const int error =
      posix_spawnp(&ffmpeg_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error == 0) return absl::OkStatus();
  ffmpeg_ = 0;
  if (error != ENOENT) return FailedPrecondition("cannot start ffmpeg: {}", std::strerror(error));
  return FailedPrecondition(
      "video needs the ffmpeg program, which is not on the PATH; on Debian or Ubuntu, run \"sudo "
      "apt-get install ffmpeg\"");
}

VideoWriter::~VideoWriter() {
  if (ffmpeg_ != 0) kill(ffmpeg_, SIGKILL);
  WaitForFfmpeg().IgnoreError();
}

absl::Status VideoWriter::Add(std::span<const uint32_t> pixels) {
  for (std::span<const std::byte> bytes = std::as_bytes(pixels); !bytes.empty();) {
    const ssize_t sent = send(input_fd_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes = bytes.subspan(sent);
    } else if (errno != EINTR) {
      REEL_RETURN_IF_ERROR(WaitForFfmpeg());
      return DataLoss("ffmpeg stopped before it had every frame");
    }
  }
  return absl::OkStatus();
}

absl::Status VideoWriter::Commit() {
  REEL_RETURN_IF_ERROR(WaitForFfmpeg());
  return file_->Commit();
}

absl::Status VideoWriter::WaitForFfmpeg() {
  if (input_fd_ >= 0) close(input_fd_);
  input_fd_ = -1;
  int exit_status = 0;
  if (ffmpeg_ != 0) waitpid(ffmpeg_, &exit_status, 0);
  ffmpeg_ = 0;
  if (exit_status == 0) return absl::OkStatus();

  constexpr size_t kMaxReasonBytes = 400;
  std::string log(kMaxReasonBytes, '\0');
  std::rewind(ffmpeg_log_.get());
  log.resize(std::fread(log.data(), 1, log.size(), ffmpeg_log_.get()));
  const std::string reason = log.substr(0, log.find('\n'));
  return FailedPrecondition("ffmpeg failed: {}",
                            reason.empty() ? "it gave no reason" : Printable(reason));
}

}  // namespace reel
