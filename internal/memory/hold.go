package memory

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Hold keeps the whole process to a limit until the context ends. The garbage collector works harder as the limit
// nears. If what is in use outgrows it all the same, Hold calls exceeded, which should stop the work.
func Hold(ctx context.Context, limit int64, exceeded func()) {
	const program = 16 << 20 // its code and static data, which the runtime does not count
	heap := (limit - program) / 8 * 7 // the rest is for what is taken between two looks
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
