// Command empty does nothing, which is the least that any Go hook can cost.
package main

func main() {}
