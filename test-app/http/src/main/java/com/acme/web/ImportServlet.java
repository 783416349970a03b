package com.acme.web;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/** Answers through an {@code AsyncContext}. */
@WebServlet(value = "/async/*", asyncSupported = true)
public class ImportServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response) {
    Imports.start(request.getParameter("value"), request.getParameter("style"), request);
  }
}
