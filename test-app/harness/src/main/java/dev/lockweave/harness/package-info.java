/** Real servers and forked JVMs for tests and benchmarks. */
package dev.lockweave.harness;
