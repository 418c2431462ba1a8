#include "cdscore/cohort/manifest.h"
#include "cdscore/cohort/cross_checks.h"
#include "support/cohorts.h"
#include "support/support.h"

namespace cdscore {
namespace {

class Manifests : public Cohorts {
 protected:
  static Manifest Read(const std::string& text) { return Manifest::Read(Put("m.csv", text), ""); }
};

TEST_F(Manifests, AUsualNameIsThatColumn) {
  for (const char* header :
       {"slide,patient_id,stain,Annotation,exclude_piece,excluded,age",
        "File name,Patient ID,Antibody,ROI file,Excluded pieces,Exclusion reason,age",
        "WSI,Case #,Marker,outlines,exclude pieces,skip,age"}) {
    const Manifest manifest =
        Read(Format("Slides\n{}\na.svs,p,CD3,a.xml,2,,60\nb.svs,p,CD8,,,torn,60\n", header));
    const CohortRow& row = manifest.rows.at(0);
    EXPECT_EQ(row.patient + row.marker + row.regions.value_or("").filename().string() +
                  manifest.rows.at(1).exclude,
              "pCD3a.xmltorn")
        << header;
    EXPECT_THAT(row.excluded_pieces, ElementsAre(2));
    EXPECT_THAT(manifest.extra_columns, ElementsAre("age"));
  }
  EXPECT_THAT(
      Read("slide,marker,stain,side,patient_age,batch,stage,site,score\na,CD3,DAB\n").extra_columns,
      testing::SizeIs(7));
}

TEST_F(Manifests, ANearOrAnAmbiguousNameIsAnError) {
  for (const char* header : {"pateint", "makrer", "markr", "region", "anotation", "exclde",
                             "exlude_pieces", "patiend_id", "include"})
    EXPECT_THAT(ErrorOf([&] { Read(Format("slide,{}\na,1\n", header)); }),
                HasSubstr(Format("'{}' is nearly", header)));
  EXPECT_THAT(ErrorOf([] { Read("slide,case,patient id\na,1,2\n"); }),
              HasSubstr("both 'case' and 'patient id'"));
}

TEST_F(Manifests, PatientsThatDifferInCaseOrLeadingZerosAreAnError) {
  for (const auto& [a, b] : {std::pair("007", "7"), {"P8", "p8"}, {"P-01", "P-1"}})
    EXPECT_THAT(Read(Format("slide,patient\na,{}\nb,{}\n", a, b)).problems,
                ElementsAre(HasSubstr("leading zeros")));
  EXPECT_THAT(Read("slide,patient\na,10\nb,100\nc,1\nd,101\ne,11\n").problems, testing::IsEmpty());
}

TEST_F(Manifests, OtherEncodingsAreRefusedAndGzippedOutlinesPair) {
  EXPECT_THAT(ErrorOf([] { Read("slide,patient\na,M\xfcller\n"); }), HasSubstr("CSV UTF-8"));
  Put("in/a.svs", "");
  Put("in/a.geojson.gz", "");
  EXPECT_EQ(Manifest::Read("in", "").rows.at(0).regions, "in/a.geojson.gz");
}

TEST_F(Manifests, TheDryRunShowsHowEachColumnWasRead) {
  PutCohort(2);
  Put("m.csv", "slide,Patient ID,stain,age\ns0.tif,a,CD3,1\ns1.tif,a,CD8,1\n");
  EXPECT_THAT(Succeeds(Call("run", "out", {"--dry-run"})),
              AllOf(testing::ContainsRegex("Patient ID +patient"),
                    testing::ContainsRegex("age +passed through"),
                    HasSubstr("1 patients; 2 markers (CD3, CD8)")));
  EXPECT_THAT(Fails(Call("run", "out", {"--dry-run", "--device", "cuda"})), HasSubstr("no CUDA"));
}

TEST_F(Manifests, MixUpsAreFlaggedInTheTables) {
  PutCohort(2);
  fs::copy_file("s0.tif", "copy.tif");
  Put("m.csv",
      "slide,patient,marker,regions\ns0.tif,a,CD3,s0.geojson\ncopy.tif,b,CD3,\ns1.tif,c,HE,s0."
      "geojson\n");
  Succeeds(Call("run", "out"));
  Tables("out");
  const std::vector<CsvRow> patients = ReadCsv("out/patients.csv");
  EXPECT_THAT(patients.at(0).at("flags"), AllOf(HasSubstr("scan also serves patient b"),
                                                HasSubstr("outline also serves patient c")));
  EXPECT_THAT(patients.at(2).at("flags"), HasSubstr("looks like IHC"));
  EXPECT_THAT(ReadCsv("out/slides.csv").at(1).at("warnings"),
              HasSubstr("scan also serves patient a"));
}

TEST(MixUps, Cd8WellAboveCd3IsOne) {
  for (const auto& [cd8, flags] : {std::pair(140, 0), {200, 1}}) {
    const Manifest manifest{{{.patient = "a", .marker = "CD3"}, {.patient = "a", .marker = "cd8"}}};
    std::vector<SlideState> states(2);
    for (int i = 0; i < 2; ++i) {
      states[i].status = SlideStatus::kDone;
      states[i].scores.regions.tissue = {1, {i == 0 ? 100 : cd8}};
    }
    FlagMixUps(manifest, states);
    EXPECT_EQ(states[1].flags.size(), flags);
  }
}

}  // namespace
}  // namespace cdscore
