package project_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/pooltop/pooltop/internal/doctor"
)

// BenchmarkTheDoctor shows that time grows in step with the project: each size has ten times the one before.
func BenchmarkTheDoctor(b *testing.B) {
	shapes := []struct {
		name    string
		archive func(size int) string
	}{
		{"hystrix", repeated(properties+"feign.hystrix.enabled=true\n",
			"hystrix.threadpool.shop#.coreSize=5\nfeign.client.config.shop#.readTimeout=9000\n")},
		{"commands", repeated(properties,
			"hystrix.command.shop#.execution.isolation.thread.timeoutInMilliseconds=500\n"+
				"shop#.ribbon.ReadTimeout=9000\n")},
		{"resilience4j", repeated(properties, "resilience4j.thread-pool-bulkhead.instances.shop#.queueCapacity=5\n"+
			"resilience4j.timelimiter.instances.shop#.timeoutDuration=1s\n"+
			"spring.cloud.openfeign.client.config.shop#.readTimeout=9000\n")},
		{"modules", repeated("", "\n-- shop#/pom.xml --\n"+bootPOM("3.3.5", "shop#", web)+
			"\n-- shop#/src/main/resources/application.yml --\nserver.tomcat.threads.max: 50\n"+
			"-- deploy/shop#/values.yaml --\nenv: {SERVER_TOMCAT_THREADS_MAX: 60}\n")},
	}
	for _, shape := range shapes {
		for _, size := range []int{40, 400} {
			b.Run(fmt.Sprint(shape.name, "/", size), func(b *testing.B) {
				unpack(b, shape.archive(size))
				for b.Loop() {
					if _, err := new(doctor.Doctor).Examine(context.Background(), []string{"."}); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// repeated returns a function that writes a head, and then a body some times, with a number in place of each #.
func repeated(head, body string) func(int) string {
	return func(times int) string {
		var text strings.Builder
		text.WriteString(head)
		for i := range times {
			text.WriteString(strings.ReplaceAll(body, "#", fmt.Sprint(i)))
		}
		return text.String()
	}
}
