// Package workpool shares out tasks that take only microseconds. Waking a goroutine takes
// longer than that, so between rounds the members spin instead of sleeping.
package workpool

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Pool is the calling goroutine, which is member 0, and its helpers. With a nil Pool the caller works alone.
type Pool struct {
	size    int
	current atomic.Pointer[Round]
	stopped atomic.Bool
	helpers sync.WaitGroup
}

// Round is a set of independent tasks that can be run again and again.
type Round struct {
	task   func(member, i int)
	number atomic.Uint64 // of the latest run
	left   atomic.Int64
	claims []claim
}

// claim holds the number of the run in which a task was last taken, on a cache line of its own.
type claim struct {
	atomic.Uint64
	_ [56]byte
}

// NewRound returns the round of the tasks 0 up to n.
func NewRound(n int, task func(member, i int)) *Round {
	return &Round{task: task, claims: make([]claim, n)}
}

// Len returns the number of tasks. A nil round has none.
func (r *Round) Len() int {
	if r == nil {
		return 0
	}
	return len(r.claims)
}

// Start returns a crew of size members. Stop it as soon as there are no more rounds.
func Start(size int) *Pool {
	c := &Pool{size: size}
	for member := 1; member < size; member++ {
		c.helpers.Go(func() { c.help(member) })
	}
	return c
}

// Stop ends the helpers.
func (c *Pool) Stop() {
	c.stopped.Store(true)
	c.helpers.Wait()
}

// Run returns when every task of the round is done. It never waits for a helper
// that has not taken a task, so a busy machine only makes it work alone.
func (c *Pool) Run(r *Round) {
	if c == nil || len(r.claims) < 2 {
		for i := range r.claims {
			r.task(0, i)
		}
		return
	}
	r.left.Store(int64(len(r.claims)))
	number := r.number.Add(1)
	c.current.Store(r)
	c.work(r, 0, number)
	for spins := 1; r.left.Load() > 0; spins++ {
		relax(spins)
	}
}

func (c *Pool) help(member int) {
	var last *Round
	var lastNumber uint64
	for spins := 1; !c.stopped.Load(); spins++ {
		if r := c.current.Load(); r != nil {
			if number := r.number.Load(); r != last || number != lastNumber {
				c.work(r, member, number)
				last, lastNumber, spins = r, number, 1
			}
		}
		relax(spins)
	}
}

// work starts each member at the same task every time, so that its data stays in one cache.
func (c *Pool) work(r *Round, member int, number uint64) {
	n := len(r.claims)
	for k := range n {
		i := (member*n/c.size + k) % n
		if claim := &r.claims[i]; claim.Load() == number-1 && claim.CompareAndSwap(number-1, number) {
			r.task(member, i)
			r.left.Add(-1)
		}
	}
}

func relax(spins int) {
	if spins%8192 == 0 {
		runtime.Gosched()
	}
}

// Workers returns the number that was asked for, or all cores if that is not positive.
func Workers(asked int) int {
	if asked > 0 {
		return asked
	}
	return runtime.GOMAXPROCS(0)
}
