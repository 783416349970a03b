package dev.lockweave.mixed;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a test twice, so that each build is once the holder and once the other node. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest(name = "{0} holds", autoCloseArguments = false)
@MethodSource("bothDirections")
@interface InBothDirections {}
