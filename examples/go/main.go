// Caller calls a capability at most once, with the credentials that `onceward passport issue` wrote.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"google.golang.org/protobuf/encoding/protojson"

	pb "example.com/caller/gen/onceward/v1"
)

const exitUnsettled = 5

var exitCodes = map[pb.Outcome]int{
	pb.Outcome_OUTCOME_COMPLETED:   0,
	pb.Outcome_OUTCOME_REFUSED:     3,
	pb.Outcome_OUTCOME_ABORTED:     4,
	pb.Outcome_OUTCOME_COMPENSATED: 4,
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 5 {
		log.Fatal("usage: caller CREDENTIALS CAPABILITY ID INPUT")
	}
	caller, err := Connect(os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	answer, err := caller.Call(context.Background(), os.Args[3], os.Args[4])
	if err != nil {
		log.Print("In doubt, so call again under the same id: ", err)
		os.Exit(exitUnsettled)
	}
	fmt.Println(protojson.Format(answer))
	code, settled := exitCodes[answer.Outcome]
	if !settled {
		code = exitUnsettled
	}
	os.Exit(code)
}
