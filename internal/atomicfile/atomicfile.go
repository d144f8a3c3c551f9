// Package atomicfile writes files so that a reader, or a run after a crash,
// finds the old content or the new, never a part.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const tempPrefix = ".partial-"

// IsTemp reports whether path names a temporary file of this package. Only a
// write in progress, or a process killed during one, leaves such a file.
func IsTemp(path string) bool { return strings.HasPrefix(filepath.Base(path), tempPrefix) }

// WriteFile replaces the file at path with data, as [Write] does.
func WriteFile(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write replaces the file at path with what fill writes to a buffered writer.
// The folder must exist. On any error the old file is untouched. An existing
// file keeps its permissions, and a symbolic link is written through. A device
// or pipe, such as /dev/stdout, cannot be replaced and is written directly.
func Write(path string, fill func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil {
		old = nil
	}
	if old != nil && !old.Mode().IsRegular() {
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return closeAfter(f, fillBuffered(f, fill))
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	temp := filepath.Join(filepath.Dir(target), tempPrefix+rand.Text())
	err = replace(target, temp, old, fill)

	// An error names the path that was asked for, and not the temporary file.
	if e, ok := errors.AsType[*fs.PathError](err); ok && e.Path == temp {
		return &fs.PathError{Op: "write", Path: path, Err: e.Err}
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok && e.Old == temp {
		return &fs.PathError{Op: "write", Path: path, Err: e.Err}
	}
	return err
}

// replace fills temp, syncs it to disk and renames it to target. Old describes the present target, or is nil.
func replace(target, temp string, old fs.FileInfo, fill func(io.Writer) error) error {
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp) }() // already gone after the rename
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some shared file systems have no permissions
	}
	err = fillBuffered(f, fill)
	if err == nil {
		err = f.Sync()
	}
	if err := closeAfter(f, err); err != nil {
		return err
	}
	return rename(temp, target)
}

func fillBuffered(f *os.File, fill func(io.Writer) error) error {
	w := bufio.NewWriterSize(f, 64<<10)
	if err := fill(w); err != nil {
		return err
	}
	return w.Flush()
}

// closeAfter closes f and returns the earlier error, or else that of closing.
func closeAfter(f *os.File, earlier error) error {
	if err := f.Close(); earlier == nil {
		return err
	}
	return earlier
}

// rename tries again on Windows, which refuses to replace a file while a reader
// or a virus scanner has it open.
func rename(from, to string) error {
	err := os.Rename(from, to)
	for wait := time.Millisecond; err != nil && runtime.GOOS == "windows" && wait < time.Second; wait *= 2 {
		time.Sleep(wait)
		err = os.Rename(from, to)
	}
	return err
}
