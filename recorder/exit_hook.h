// Runs a function if the process exits while the hook still exists.
#pragma once

#include <functional>

namespace reel {

class ExitHook {
 public:
  // `begin` must not block. Every hook's is called before any `finish`, so that they wait together.
  ExitHook(std::function<void()> begin, std::function<void()> finish);
  ExitHook(const ExitHook&) = delete;
  ExitHook& operator=(const ExitHook&) = delete;
  // Waits if the hooks are running.
  ~ExitHook();

 private:
  static void RunAll();

  const std::function<void()> begin_;
  const std::function<void()> finish_;
};

}  // namespace reel
