module example.com/caller

go 1.24

require (
	github.com/golang-jwt/jwt/v4 v4.5.2
	google.golang.org/grpc v1.85.0
	google.golang.org/protobuf v1.36.12
)
