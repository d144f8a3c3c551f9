package memory

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// LeastHeld is the smallest limit that a process is held to. The program alone takes a good part of it.
const LeastHeld = 64 << 20

// HeapWithin returns how much may be in use in a process that is held to a limit.
// An eighth is kept for what is taken before an excess is noticed.
func HeapWithin(limit int64) int64 {
	const program = 16 << 20 // its code and static data, which the runtime does not count
	return (max(limit, LeastHeld) - program) / 8 * 7
}

// Hold keeps the whole process to a limit until the context ends. The garbage collector works harder as the limit
// nears. If what is in use outgrows it all the same, Hold calls exceeded, which should stop the work.
func Hold(ctx context.Context, limit int64, exceeded func()) {
	heap := HeapWithin(limit)
	before := debug.SetMemoryLimit(-1) // GOMEMLIMIT may be lower
	debug.SetMemoryLimit(min(heap, before))
	go func() {
		defer debug.SetMemoryLimit(before)
		ticker := time.NewTicker(20 * time.Millisecond)
		defer ticker.Stop()
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
			}
			metrics.Read(live)
			if int64(live[0].Value.Uint64()) > heap {
				exceeded()
				return
			}
		}
	}()
}
