//! The staff list as Excel saves it.

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook};
use serde_json::{Value, json};

use crate::office::{Office, has};

const FIELDS: [&str; 6] = ["user", "name", "hire_date", "department", "position", "manager"];

fn expected() -> Value {
    json!([
        ["0007", "김철수", "2019-04-01", "개발팀", "팀장", null],
        ["0012", "김민수", "2023-03-02", "개발팀", "대리", "0007"]
    ])
}

async fn stored(file: impl AsRef<[u8]>) -> Value {
    let office = Office::empty().await;
    office.load("employees", &file).await.unwrap();
    assert!(
        office.load("employees", &file).await.unwrap().receipts.is_empty(),
        "a second import adds nothing"
    );
    office.person("hr").sees("employees", &FIELDS).await
}

#[tokio::test]
async fn csv_is_read_in_either_language_and_encoding() {
    let korean = "2026년 직원 명부,,,,,,\r\n,,,,,,\r\nNo.,사번,성명,입사일(연월일),부서,직급,관리자\r\n1,0007,김철수,2019. 4. 1.,개발팀,팀장,-\r\n,,,,,,\r\n2,0012,김민수 ,2023.3.2,개발팀,대리,김철수 팀장\r\n";
    let english = "Employee ID;Full Name;Hire Date;Department;Job Title;Reports To\n0007;김철수;1 Apr 2019;개발팀;팀장;\n0012;김민수;2023/03/02;개발팀;대리;0007";
    assert_eq!(stored(korean).await, expected());
    assert_eq!(stored(encoding_rs::EUC_KR.encode(korean).0).await, expected());
    assert_eq!(stored(english).await, expected());
    assert_eq!(stored(english.replace("Employee ID", "ID")).await, expected());
    assert_eq!(
        stored("E-mail,이름,입사일\nMinsu@Example.com,민수,20230302").await[0][0],
        "minsu@example.com"
    );
}

fn workbook(change: impl FnOnce(&mut Workbook)) -> Vec<u8> {
    let (mut book, digits, day) = (
        Workbook::new(),
        Format::new().set_num_format("0000"),
        Format::new().set_num_format("yyyy\"년\" m\"월\" d\"일\""),
    );
    book.add_worksheet().write(0, 0, "이름과 입사일을 다음 시트에 적어 주세요").unwrap();
    let sheet = book.add_worksheet();
    sheet.merge_range(0, 1, 0, 6, "직원 명부", &Format::new()).unwrap();
    sheet.write_row(2, 1, ["사번", "이름", "입사일", "부서", "직급", "결재자"]).unwrap();
    sheet
        .write_number_with_format(3, 1, 7, &digits)
        .unwrap()
        .write(3, 2, "김철수")
        .unwrap()
        .write(3, 5, "팀장")
        .unwrap();
    sheet
        .write_datetime_with_format(3, 3, ExcelDateTime::from_ymd(2019, 4, 1).unwrap(), &day)
        .unwrap();
    sheet.merge_range(3, 4, 5, 4, "개발팀", &Format::new()).unwrap();
    sheet.write_row(5, 1, ["0012", "김민수", "2023.3.2"]).unwrap().write(5, 5, "대리").unwrap();
    sheet.write_formula(5, 6, Formula::new("=C4").set_result("김철수")).unwrap();
    change(&mut book);
    book.save_to_buffer().unwrap()
}

#[tokio::test]
async fn a_workbook_is_read_as_excel_shows_it() {
    assert_eq!(stored(workbook(|_| {})).await, expected());
    let office = Office::empty().await;
    let twin = workbook(|book| {
        let sheet = book.add_worksheet().set_name("퇴사자").unwrap();
        sheet
            .write_row(0, 0, ["사번", "이름", "입사일", "부서", "직급", "결재자"])
            .unwrap()
            .write(1, 0, "1")
            .unwrap();
    });
    has(
        office.load("employees", twin).await.unwrap_err(),
        "several sheets have such a header (Sheet2, 퇴사자)",
    );
    let whole = workbook(|_| {});
    for file in [&whole[..whole.len() / 2], b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"] {
        has(office.load("employees", file).await.unwrap_err(), "save it again as .xlsx");
    }
}

#[tokio::test]
async fn every_bad_row_is_named_and_none_is_stored() {
    let office = Office::empty().await;
    let file = "사번,이름,입사일,관리자
1,김철수,2019.13.1,
2,이하나,2020.1.6,김철수
3,이하나,2021.1.4,없는사람
4,박둘,2021.1.4,이하나
,최셋,2022.1.3,
2,정넷,2022.1.3,
6,,2022.1.3,
7,한다섯,2022.1.3,2";
    let message = office.load("employees", file).await.unwrap_err().to_string();
    let lines = Vec::from_iter(message.lines());
    let causes = [
        "line 2, 입사일",
        "line 4: manager: \"없는사람\" is not on",
        "line 5: manager: several",
        "line 6: it has no user",
        "line 7: \"2\" is also on line 3",
        "line 8, name",
    ];
    assert_eq!(lines.len(), causes.len(), "{message}");
    lines.iter().zip(causes).for_each(|(line, cause)| has(line, cause));
    assert_eq!(office.person("hr").sees("employees", &[]).await, json!([]));
}

#[tokio::test]
async fn a_later_list_updates_its_people_and_keeps_the_columns_that_it_lacks() {
    let office = Office::new().await;
    office
        .load("employees", "아이디,이름,입사일,직급\nMINSU,김민수,2025-03-02,과장")
        .await
        .unwrap();
    let minsu = office.person("minsu").sees("employees", &["user", "position", "manager"]).await;
    assert_eq!(minsu, json!([["minsu", "과장", "lead"]]));
}

#[tokio::test]
async fn an_export_keeps_formulas_as_text_and_imports_again() {
    let office = Office::empty().await;
    office
        .load("employees", r#"[{"user": "0007", "name": "=1+1", "hire_date": "2019-04-01"}]"#)
        .await
        .unwrap();
    let export = async |format| {
        office
            .runtime
            .export("leave", &office.person("hr").user, "employees", format)
            .await
            .unwrap()
            .bytes
    };
    let csv = String::from_utf8(export("csv").await).unwrap();
    assert!(csv.starts_with('\u{FEFF}') && csv.contains("\"'=1+1\""));
    for format in ["csv", "xlsx"] {
        assert_eq!(
            stored(export(format).await).await,
            json!([["0007", "=1+1", "2019-04-01", null, null, null]])
        );
        assert!(office.load("employees", export(format).await).await.unwrap().receipts.is_empty());
    }
}

#[tokio::test]
async fn what_stands_around_the_rows_is_no_employee() {
    let file = "No,사번,성명(한글),성명(영문),입사일,소속,부서,직위,직급,결재자 사번,퇴사일,연차,
,사번,성명(한글),,입사일,,,,,,,발생,잔여
1,0007,김철수,Chulsoo Kim,2019.4.1,본사,개발팀,책임,팀장,,재직중,18,3
No,사번,성명(한글),성명(영문),입사일,소속,부서,직위,직급,결재자 사번,퇴사일,연차,
2,0012,김민수,Minsu Kim,2023.3.2,본사,개발팀,선임,대리,0007,-,16,-
3
,합계,2명
※ 2026년 7월 1일 기준";
    assert_eq!(stored(file).await, expected());
    let office = Office::empty().await;
    office.load("employees", file).await.unwrap();
    assert_eq!(
        office.person("hr").sees("employees", &["opening_balance"]).await,
        json!([[3], [null]])
    );
}

#[tokio::test]
async fn a_sheet_of_leavers_is_not_taken_for_the_staff() {
    let mut book = Workbook::new();
    for header in [&["사번", "성명", "입사일"][..], &["사번", "성명", "입사일", "퇴사일"]]
    {
        let sheet = book.add_worksheet().write_row(0, 0, header.to_vec()).unwrap();
        sheet.write_row(1, 0, ["1", "김철수", "2019-04-01"]).unwrap();
    }
    let refused = Office::empty().await.load("employees", book.save_to_buffer().unwrap()).await;
    has(refused.unwrap_err(), "several sheets");
}

#[tokio::test]
async fn a_blank_column_clears_its_field_and_a_missing_one_keeps_it() {
    let office = Office::empty().await;
    for (more, last_day) in [
        (",퇴사일\n1,김,2020-01-02,2026-07-31", json!("2026-07-31")),
        ("\n1,김,2020-01-02", json!("2026-07-31")),
        (",퇴사일\n1,김,2020-01-02,", json!(null)),
    ] {
        office.load("employees", format!("사번,이름,입사일{more}")).await.unwrap();
        assert_eq!(office.person("hr").sees("employees", &["last_day"]).await, json!([[last_day]]));
    }
}

#[tokio::test]
async fn hr_does_not_load_a_balance_of_its_own() {
    let hr = Office::new().await.person("hr");
    let session = hr.runtime.new_session("leave", &hr.user).unwrap();
    let file = "아이디,이름,입사일,잔여 연차\nhr,정인사,2021-05-03,99";
    let turn = session.import("employees", file.as_bytes(), true).await.unwrap();
    has(crate::office::refusal(turn), "Nobody changes their own");
}
