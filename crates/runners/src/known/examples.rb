# Loaded through SPEC_OPTS: writes each example's name and outcome beside this file, as JUnit XML.
RSpec.configure do |config|
  config.before(:suite) { File.write(File.join(__dir__, "rspec-#{Process.pid}.xml"), "<testsuite>") rescue nil }
  config.after(:suite) do
    warn "\nrspec was ended by exit" if $!.is_a?(SystemExit)
    quote = ->(text) { text.to_s.scrub.gsub(/\e\[[\d;]*m/, "").encode("UTF-8", undef: :replace, xml: :attr) }
    cases = config.reporter.examples.map do |example|
      inside = case example.execution_result.status
               when :passed then ""
               when :failed then "<failure message=#{quote[example.exception&.message]}/>"
               when :pending then "<skipped/>"
               else next
               end
      "<testcase name=#{quote[example.full_description]}>#{inside}</testcase>"
    end
    File.write(File.join(__dir__, "rspec-#{Process.pid}.xml"), "<testsuite>#{cases.join}</testsuite>")
  rescue StandardError
    # The summary still has the figures, and the suite must not fail for this file's sake.
  end
end
