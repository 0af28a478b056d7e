#include "core/port/process.h"

#include <windows.h>

#include <cstdlib>
#include <cstring>
#include <string>

#include "core/port/windows/module.h"

namespace reel {

int64_t ProcessId() { return GetCurrentProcessId(); }

void NameThisThread(const char* name) {
  // It came with Windows 10, and MinGW does not declare it.
  static auto* const describe =
      FindFunction<HRESULT WINAPI(HANDLE, PCWSTR)>(L"kernelbase.dll", "SetThreadDescription");
  if (describe == nullptr) return;
  const std::wstring wide(name, name + std::strlen(name));
  describe(GetCurrentThread(), wide.c_str());
}

void MakeThisThreadWaitItsTurn() {
  SetThreadPriorityBoost(GetCurrentThread(), /*bDisablePriorityBoost=*/TRUE);
}

void CallAtExit(void (*function)()) {
  // In a DLL, std::atexit adds to a list of the DLL's own, which is run too late to wait for a
  // thread. The program's list is run in time, and is kept by whichever C runtime the program uses.
  struct Runtime {
    const wchar_t* dll;
    const char* atexit;
  };
  constexpr Runtime kRuntimes[] = {{L"ucrtbase.dll", "_crt_atexit"},
                                   {L"ucrtbased.dll", "_crt_atexit"},
                                   {L"msvcrt.dll", "atexit"}};
  PinThisModule();  // Nothing can be taken off those lists.
  for (const Runtime& runtime : kRuntimes) {
    auto* const add = FindFunction<int(void (*)())>(runtime.dll, runtime.atexit);
    if (add != nullptr) add(function);
  }
  // For a program that has both Reel and its C runtime linked in.
  std::atexit(function);
}

bool OtherThreadsWereKilled() {
  // Windows documents it, but declares it in no header.
  static auto* const is_shutting_down =
      FindFunction<BOOLEAN NTAPI()>(L"ntdll.dll", "RtlDllShutdownInProgress");
  return is_shutting_down() != 0;
}

}  // namespace reel
