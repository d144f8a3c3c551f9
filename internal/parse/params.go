package parse

import "strings"

// NameAndParams splits "name:key=value,…" at its first colon, which may be a wide one.
func NameAndParams(text string) (name, params string) {
	name, params, _ = strings.Cut(strings.Replace(text, "：", ":", 1), ":")
	return strings.TrimSpace(name), params
}
