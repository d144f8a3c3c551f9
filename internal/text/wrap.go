package text

import "strings"

// Wrap breaks a paragraph between words into lines of at most width columns.
func Wrap(paragraph string, width int) (lines []string) {
	for _, word := range strings.Fields(paragraph) {
		if last := len(lines) - 1; last >= 0 && Width(lines[last])+1+Width(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
