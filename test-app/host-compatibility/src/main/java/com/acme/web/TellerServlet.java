package com.acme.web;

import com.acme.bank.Teller;
import dev.lockweave.LockBusyException;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** The bank as a web application, with its own copy of the api jar. */
@WebServlet("/teller")
public final class TellerServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  private final transient Teller teller = new Teller();

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    try {
      response.getWriter().print(teller.answer(request.getReader().readLine()));
    } catch (LockBusyException e) {
      response.getWriter().print(e.getClass().getSimpleName());
    }
  }
}
