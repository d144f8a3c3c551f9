package parse

import "strings"

// ExtraBytes estimates the memory of a number that is too long for a machine word, and is 0 for a short one.
func ExtraBytes(text string) int {
	if len(text) <= 10 && !strings.ContainsAny(text, "eE") {
		return 0
	}
	return 200 + len(text)
}
