//go:build !linux

package guard

func memoryRoom() (bytes int64, capped bool) { return 0, false }
