package store

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/nashlab/nashlab/internal/fault"
)

type record struct {
	Label string
	Gap   float64
}

func TestEveryChangedOrMissingByteIsNoticed(t *testing.T) {
	collection := Collection{filepath.Join(t.TempDir(), "jobs"), "test"}
	want := record{"<a & b>", 0.1}
	var got record
	if err := collection.Get("k", &got); !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	if err := collection.Put("k", want); err != nil {
		t.Fatal(err)
	}
	if err := collection.Get("k", &got); err != nil || got != want {
		t.Fatal(got, err)
	}
	whole, _ := os.ReadFile(collection.Path("k"))
	read := func(key string, data []byte) error {
		if err := os.WriteFile(collection.Path(key), data, 0o666); err != nil {
			t.Fatal(err)
		}
		return collection.Get(key, &got)
	}
	for i := range len(whole) - 1 {
		changed := bytes.Clone(whole)
		changed[i] ^= 1
		for _, data := range [][]byte{whole[:i], changed} {
			if err := read("k", data); !errors.Is(err, ErrDamaged) {
				t.Fatalf("%s: %v", data, err)
			}
		}
	}
	if err := read("other", whole); !errors.Is(err, ErrDamaged) {
		t.Errorf("a record under another key: %v", err)
	}
	err := read("k", bytes.Replace(whole, []byte(`"version":1`), []byte(`"version":2`), 1))
	if !fault.IsInput(err) || MissingOrDamaged(err) {
		t.Errorf("a newer record must be refused, not replaced: %v", err)
	}
}

func TestALockHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "running", "k.lock")
	first := TryLock(path)
	if first == nil || TryLock(path) != nil {
		t.Fatal("want exactly one holder")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := WaitLock(ctx, path); !errors.Is(err, context.Canceled) {
		t.Errorf("waiting ignores an interruption: %v", err)
	}
	first.Release()
	second, err := WaitLock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	second.Remove()
	if _, err := os.Stat(path); err == nil {
		t.Error("the lock's file is left")
	}
}

func TestOnlyOldTemporaryFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	longAgo := time.Now().Add(-time.Hour)
	for name, when := range map[string]time.Time{
		".partial-old": longAgo,
		".partial-new": time.Now(),
		"old.json":     longAgo,
	} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o666), os.Chtimes(path, when, when)); err != nil {
			t.Fatal(err)
		}
	}
	RemoveTemporary(dir)
	if left, _ := os.ReadDir(dir); len(left) != 2 || left[0].Name() != ".partial-new" || left[1].Name() != "old.json" {
		t.Error(left)
	}
}
