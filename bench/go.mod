module github.com/pooltop/pooltop/bench

go 1.26.8

require github.com/pooltop/pooltop v0.0.0

require (
	github.com/DataDog/sketches-go v1.4.8 // indirect
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/google/uuid v1.6.0 // indirect
	go.yaml.in/yaml/v4 v4.0.0 // indirect
	golang.org/x/text v0.14.0 // indirect
	google.golang.org/protobuf v1.36.11 // indirect
)

replace github.com/pooltop/pooltop => ../
