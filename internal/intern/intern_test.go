package intern

import "testing"

func TestIndexAgreesWithAMap(t *testing.T) {
	var index Index[int]
	want := map[int]int32{}
	for i := range 20_000 {
		key := i * i % 7919
		known, seen := want[key]
		if found := index.Find(key); seen && found != known || !seen && found != -1 {
			t.Fatalf("Find(%d) = %d", key, found)
		}
		if !seen {
			want[key] = int32(len(want))
		}
		if n, fresh := index.Add(key); n != want[key] || fresh == seen || index.Keys[n] != key {
			t.Fatalf("Add(%d) = %d, %v; want %d, %v", key, n, fresh, want[key], !seen)
		}
	}
}

func TestKeysWithOneHashStayApart(t *testing.T) {
	var table Table
	for i := range int32(200) {
		if n, fresh := table.Add(7, func(n int32) bool { return n == i%100 }); n != i%100 || fresh != (i < 100) {
			t.Fatalf("key %d got %d, %v", i%100, n, fresh)
		}
	}
}
