#pragma once

__aicore__ inline void asc_syncthreads() { emu::barrier(); }
// One thread runs at a time, so every write is already visible.
__aicore__ inline void asc_threadfence() {}
__aicore__ inline void asc_threadfence_block() {}
