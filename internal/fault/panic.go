package fault

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// Catch turns a panic into a one-line error that says what panicked and where. It must be deferred.
func Catch(what string, err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	*err = fmt.Errorf("%s panicked%s: %v", what, panicSite(), cause)
}

func panicSite() string {
	callers := make([]uintptr, 32)
	const skip = 3 // runtime.Callers, panicSite and Catch
	frames := runtime.CallersFrames(callers[:runtime.Callers(skip, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(strings.TrimPrefix(frame.Function, "internal/"), "runtime") {
			return fmt.Sprintf(" at %s:%d", path.Base(frame.File), frame.Line)
		}
	}
	return ""
}
