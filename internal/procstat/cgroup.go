package procstat

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pooltop/pooltop/engine/watch"
)

// coresOf returns the CPU limit that Linux's control groups put on a process: the lowest of its own group's and those
// above. It is unknown if there is none. root is the root of the file system.
func coresOf(root fs.FS, pid int) (cores watch.Maybe[float64]) {
	for line := range strings.Lines(contentsOf(root, fmt.Sprintf("proc/%d/cgroup", pid))) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		// A group outside this process's namespace begins with "/..", and its files are out of sight.
		if !path.IsAbs(group) || strings.HasPrefix(group, "/..") {
			continue
		}
		for isRoot := false; !isRoot; group = path.Dir(group) {
			isRoot = group == "/"
			if limit, found := limitOf(root, controllers, group); found && (!cores.Known || limit < cores.Value) {
				cores = watch.Known(limit)
			}
		}
	}
	return cores
}

// limitOf returns one group's own limit. Version 2 names no controllers, and has the quota "max" for no limit. Version
// 1 has -1.
func limitOf(root fs.FS, controllers, group string) (cores float64, found bool) {
	read := func(name string) string {
		return contentsOf(root, path.Join("sys/fs/cgroup", controllers, group, name))
	}
	var text string
	if controllers == "" {
		text = read("cpu.max")
	} else if slices.Contains(strings.Split(controllers, ","), "cpu") {
		text = strings.TrimSpace(read("cpu.cfs_quota_us")) + " " + read("cpu.cfs_period_us")
	}
	var quota, period int64
	if _, err := fmt.Sscan(text, &quota, &period); err != nil || quota <= 0 || period <= 0 {
		return 0, false
	}
	return float64(quota) / float64(period), true
}

// contentsOf returns nothing for a file that cannot be read.
func contentsOf(root fs.FS, name string) string {
	data, _ := fs.ReadFile(root, name)
	return string(data)
}
