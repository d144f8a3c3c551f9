package memory

import (
	"runtime"
	"testing"
	"time"
)

func TestHoldLetsGarbagePassAndStopsGrowth(t *testing.T) {
	const limit = LeastHeld
	exceeded := make(chan struct{})
	Hold(t.Context(), limit, func() { close(exceeded) })
	blocks := make([][]byte, limit>>20)
	for range 200 {
		blocks[0] = make([]byte, 1<<20)
	}
	select {
	case <-exceeded:
		t.Fatal("garbage counted against the limit")
	case <-time.After(60 * time.Millisecond):
	}
	for i := range blocks {
		blocks[i] = make([]byte, 1<<20)
	}
	runtime.GC()
	select {
	case <-exceeded:
	case <-time.After(time.Minute):
		t.Fatal("growth past the limit went unnoticed")
	}
	runtime.KeepAlive(blocks)
}
