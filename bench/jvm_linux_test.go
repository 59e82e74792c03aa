package bench

import (
	"bufio"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/pooltop/pooltop/internal/attach/hotspot"
	"github.com/pooltop/pooltop/internal/findings"
)

// BenchmarkSampleBesideJcmd has a JVM of 200 threads. A sample is taken, parsed and judged;
// jcmd's is only taken.
func BenchmarkSampleBesideJcmd(b *testing.B) {
	if _, err := exec.LookPath("jcmd"); err != nil {
		b.Skip("this needs a JDK")
	}
	java := exec.Command("java", "../testdata/jvm/Shop.java", "180")
	in, _ := java.StdinPipe()
	out, _ := java.StdoutPipe()
	if err := java.Start(); err != nil {
		b.Fatal(err)
	}
	defer func() { _, _ = in.Close(), java.Wait() }()
	_, _ = bufio.NewReader(out).ReadString('\n')
	jvm, err := hotspot.Open(b.Context(), java.Process.Pid, time.Second, time.Second)
	if err != nil {
		b.Fatal(err)
	}
	defer jvm.Close()

	var ours, theirs time.Duration
	for b.Loop() {
		began := time.Now()
		s, err := jvm.Dump(b.Context(), func() time.Duration { return 0 })
		findings.Of(&s)
		if err != nil {
			b.Fatal(err)
		}
		ours, began = ours+time.Since(began), time.Now()
		if err := exec.Command("jcmd", strconv.Itoa(java.Process.Pid), "Thread.print").Run(); err != nil {
			b.Fatal(err)
		}
		theirs += time.Since(began)
	}
	b.ReportMetric(ours.Seconds()*1000/float64(b.N), "ms/sample")
	b.ReportMetric(float64(theirs)/float64(ours), "times-as-fast")
}
