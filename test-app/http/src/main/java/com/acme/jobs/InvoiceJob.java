package com.acme.jobs;

import org.quartz.Job;
import org.quartz.JobExecutionContext;

/** A Quartz job. */
public class InvoiceJob implements Job {
  @Override
  public void execute(JobExecutionContext context) {
    System.out.println("ran invoices");
  }
}
