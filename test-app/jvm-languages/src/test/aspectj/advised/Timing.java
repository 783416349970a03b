package com.acme.advised;

import org.aspectj.lang.ProceedingJoinPoint;
import org.aspectj.lang.annotation.Around;
import org.aspectj.lang.annotation.Aspect;

@Aspect
public class Timing {
  @Around("execution(* Reports.timed*(..)) || call(* Reports.Archive.save(..))")
  public Object time(ProceedingJoinPoint call) throws Throwable {
    return call.proceed();
  }
}
