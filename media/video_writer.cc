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

constexpr double kLongestMp4 = 4 * 3600;
constexpr double kLongestGif = 120;  // Its palette is chosen with every frame in memory.

std::vector<std::string> EncodingOf(bool gif) {
  if (gif)
    return {"-filter_complex",
            "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle", "-f",
            "gif"};
  // What every browser and phone plays. The colour matrix is named, since players guess another.
  // The fast preset with a short look ahead takes a third less time than the next, for a tenth more
  // bytes.
  return {"-c:v",      "libx264",      "-preset",
          "superfast", "-x264-params", "mbtree=1:rc-lookahead=10",
          "-crf",      "21",           "-pix_fmt",
          "yuv420p",   "-colorspace",  "smpte170m",
          "-movflags", "+faststart",   "-f",
          "mp4"};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Video>> Video::Create(const std::string& path,
                                                     std::optional<Size> size, double seconds,
                                                     bool is_private) {
  const bool gif = absl::EndsWithIgnoreCase(path, ".gif");
  if (const double longest = gif ? kLongestGif : kLongestMp4; !(seconds <= longest)) {
    return OutOfRange("{} may last {}, and this would last {}; choose less of the match",
                      gif ? "a GIF" : "a video", ClockTime(longest), ClockTime(seconds));
  }
  REEL_ASSIGN_OR_RETURN(std::unique_ptr<OutputFile> file, OutputFile::Create(path));
  file->set_public(!is_private);
  // A GIF counts time in hundredths of a second.
  std::unique_ptr<Video> video(
      new Video(std::move(file), size.value_or(gif ? Size{640, 360} : Size()), gif ? 20 : 30));
  REEL_RETURN_IF_ERROR(video->Launch(gif));
  return video;
}

absl::Status Video::Launch(bool gif) {
  std::vector<std::string> words = {"ffmpeg",
                                    "-loglevel",
                                    "error",
                                    "-y",
                                    "-f",
                                    "rawvideo",
                                    "-pixel_format",
                                    "bgra",
                                    "-video_size",
                                    fmt::format("{}x{}", size_.width, size_.height),
                                    "-framerate",
                                    std::to_string(rate_),
                                    "-i",
                                    "pipe:0"};
  for (std::string& word : EncodingOf(gif)) words.push_back(std::move(word));
  // There is no shell, and the prefix keeps a path from being taken for an option or an address.
  words.push_back("file:" + file_->draft().string());
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  // A socket and not a pipe, so that writing to an ffmpeg that has died raises no signal.
  std::array<int, 2> ends{};
  if (complaints_ == nullptr ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return ResourceExhausted("cannot start ffmpeg: {}", std::strerror(errno));
  frames_ = ends[0];
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, fileno(complaints_.get()), output);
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

Video::~Video() {
  if (ffmpeg_ != 0) kill(ffmpeg_, SIGKILL);
  Conclude().IgnoreError();
}

absl::Status Video::Add(std::span<const uint32_t> pixels) {
  for (std::span<const std::byte> bytes = std::as_bytes(pixels); !bytes.empty();) {
    const ssize_t sent = send(frames_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes = bytes.subspan(sent);
    } else if (errno != EINTR) {
      REEL_RETURN_IF_ERROR(Conclude());
      return DataLoss("ffmpeg stopped before it had every frame");
    }
  }
  return absl::OkStatus();
}

absl::Status Video::Commit() {
  REEL_RETURN_IF_ERROR(Conclude());
  return file_->Commit();
}

absl::Status Video::Conclude() {
  if (frames_ >= 0) close(std::exchange(frames_, -1));
  int outcome = 0;
  if (ffmpeg_ != 0) waitpid(std::exchange(ffmpeg_, 0), &outcome, 0);
  if (outcome == 0) return absl::OkStatus();
  std::string said(400, '\0');
  std::rewind(complaints_.get());
  said.resize(std::fread(said.data(), 1, said.size(), complaints_.get()));
  said = said.substr(0, said.find('\n'));
  return FailedPrecondition("ffmpeg failed: {}",
                            said.empty() ? "it gave no reason" : Printable(said));
}

}  // namespace reel
