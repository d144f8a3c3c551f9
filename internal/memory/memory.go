// Package memory finds the limit that the system sets on this process, and holds a process to a limit.
//
// The system's limit differs from machine to machine. So it may refuse work, or make less run at once,
// but it must never choose a method or change a result.
package memory

import (
	"errors"
	"math"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/nashlab/nashlab/internal/fault"
)

// Default is the limit on compiling and solving a game, unless another is given.
const Default = 4 << 30

// Unlimited is what is [Available] where the system sets no limit.
const Unlimited = math.MaxInt64

// Available returns the bytes that the process's cgroup and ulimits allow it.
var Available = sync.OnceValue(func() int64 {
	ofCgroup, err := memlimit.FromCgroup()
	if err != nil {
		ofCgroup = Unlimited
	}
	return int64(min(ofCgroup, leftByUlimits(), Unlimited))
})

// ErrSystemLimit is in each error that comes of the system's limit. Such an error must not be stored as a result.
var ErrSystemLimit = errors.New("the limit of this process's cgroup or ulimit")

// Check refuses work, such as "solving kuhn", that needs more bytes than are [Available].
func Check(work string, bytes float64) error {
	if bytes <= float64(Available()) {
		return nil
	}
	return PastSystemLimit(work)
}

// PastSystemLimit returns the error for work that needs more than is [Available].
func PastSystemLimit(work string) error {
	return fault.Inputf("%s needs more memory than the %d MiB left by %w; raise that, or make the game smaller",
		work, Available()>>20, ErrSystemLimit)
}
