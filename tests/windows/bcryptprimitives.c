// Rust takes its random numbers from this DLL of Windows, which Wine 8 lacks.
#include <windows.h>
// After windows.h, which it needs.
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) { return RtlGenRandom(bytes, (ULONG)length); }
