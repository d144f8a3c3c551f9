//go:build !amd64 || purego

package vec

import "testing"

func eachLevel(t *testing.T, test func(*testing.T)) { t.Run("pure Go", test) }
