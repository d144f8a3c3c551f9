package store

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// A Lock keeps other processes from repeating a piece of work. The system releases
// it when its process dies. Since records are atomic and repeatable, a lock only
// saves time: on a file system without locks, everyone gets one.
type Lock struct{ file *flock.Flock }

// TryLock takes the lock at path, or returns nil if someone holds it.
func TryLock(path string) *Lock {
	_ = os.MkdirAll(filepath.Dir(path), 0o777) // whoever writes the result reports a bad folder
	file := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if taken, err := file.TryLock(); err == nil && !taken {
		return nil
	}
	return &Lock{file}
}

// WaitLock takes the lock at path as soon as it is free.
func WaitLock(ctx context.Context, path string) (*Lock, error) {
	for {
		if lock := TryLock(path); lock != nil {
			return lock, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Release gives the lock up.
func (l *Lock) Release() { _ = l.file.Unlock() }

// Remove releases the lock on finished work, and deletes its file.
func (l *Lock) Remove() {
	l.Release()
	_ = os.Remove(l.file.Path())
}
