package guard

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// memoryRoom returns how much more the process may map under its caps on address space and data.
func memoryRoom() (bytes int64, capped bool) {
	var all, data, other int64
	usage, _ := os.ReadFile("/proc/self/statm")
	if _, err := fmt.Sscan(string(usage), &all, &other, &other, &other, &other, &data); err != nil {
		return 0, false
	}
	bytes = math.MaxInt64
	for resource, pages := range map[int]int64{syscall.RLIMIT_AS: all, syscall.RLIMIT_DATA: data} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && limit.Cur < math.MaxInt64 {
			bytes, capped = min(bytes, int64(limit.Cur)-pages*int64(os.Getpagesize())), true
		}
	}
	return bytes, capped
}
