package parse

import (
	"strings"
	"time"

	"github.com/nashlab/nashlab/internal/fault"
)

// Duration reads a positive time such as 10s, 1.5m or 2h. A bare number counts seconds.
func Duration(text string) (time.Duration, error) {
	plain := strings.NewReplacer(" ", "", "min", "m", "sec", "s").Replace(text)
	if strings.Trim(plain, "0123456789.") == "" {
		plain += "s"
	}
	d, err := time.ParseDuration(plain)
	if err != nil || d <= 0 {
		return 0, fault.Inputf("%s is not a time such as 500ms, 10s, 5m or 2h", Quote(text))
	}
	return d, nil
}
