package com.acme.kotlin

fun main() = println("compiled")
