package main

import (
	"context"
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v4"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/local"

	pb "example.com/caller/gen/onceward/v1"
)

type credentialsFile struct {
	Address, Host, Key, CA string
	Passports              []json.RawMessage
}

// Connect makes a Caller of one capability. It dials on first use.
func Connect(credentialsPath, capability string) (*Caller, error) {
	text, err := os.ReadFile(credentialsPath)
	if err != nil {
		return nil, err
	}
	var file credentialsFile
	if err := json.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &file); err != nil {
		return nil, fmt.Errorf("%s: %w", credentialsPath, err)
	}
	target, holder, err := file.target(capability)
	if err != nil {
		return nil, err
	}
	conn, err := file.dial(holder)
	if err != nil {
		return nil, err
	}
	return &Caller{pb.NewAdmissionServiceClient(conn), target}, nil
}

// target finds the passport for a capability, and the did:key that holds it.
func (f credentialsFile) target(capability string) (*pb.Target, string, error) {
	for _, text := range f.Passports {
		var passport struct {
			CapabilityID string `json:"capability_id"`
			NodeID       string `json:"node_id"`
			Scope        map[string]string
		}
		if err := json.Unmarshal(text, &passport); err != nil {
			return nil, "", fmt.Errorf("a passport is unreadable: %w", err)
		}
		if strings.HasPrefix(passport.CapabilityID, capability+"@") {
			digest := passport.Scope["contract/digest"]
			target := &pb.Target{CapabilityId: passport.CapabilityID, ContractDigest: digest, Passport: string(text)}
			return target, strings.TrimPrefix(passport.NodeID, "node:"), nil
		}
	}
	return nil, "", fmt.Errorf("none of the passports is for %s", capability)
}

func (f credentialsFile) dial(holder string) (*grpc.ClientConn, error) {
	key, err := jwt.ParseEdPrivateKeyFromPEM([]byte(f.Key))
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(f.Address)
	if err != nil {
		return nil, err
	}
	transport := local.NewCredentials() // Plain text that cannot leave the machine.
	if address.Scheme == "https" {
		config := &tls.Config{}
		if f.CA != "" {
			config.RootCAs = x509.NewCertPool()
			config.RootCAs.AppendCertsFromPEM([]byte(f.CA))
		}
		transport = credentials.NewTLS(config)
	}
	return grpc.Dial("dns:///"+address.Host,
		grpc.WithTransportCredentials(transport),
		grpc.WithPerRPCCredentials(tokenSigner{key, holder, f.Host}),
		grpc.WithDisableRetry())
}

// tokenSigner signs a short-lived token for each request.
type tokenSigner struct {
	key          crypto.PrivateKey
	holder, host string
}

func (s tokenSigner) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	claims := jwt.MapClaims{"iss": s.holder, "aud": s.host, "exp": time.Now().Add(5 * time.Minute).Unix()}
	token, err := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims).SignedString(s.key)
	return map[string]string{"authorization": "Bearer " + token}, err
}

func (tokenSigner) RequireTransportSecurity() bool { return false }
